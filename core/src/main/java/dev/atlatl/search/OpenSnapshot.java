package dev.atlatl.search;

import dev.atlatl.Entry;
import dev.atlatl.Hit;
import dev.atlatl.InvalidQueryException;
import dev.atlatl.Query;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.shard.Backend;
import dev.atlatl.shard.Request;
import dev.atlatl.shard.Scope;
import dev.atlatl.shard.Searcher;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.ShardFiles;
import dev.atlatl.snapshot.SnapshotStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** Answers queries from one snapshot. Thread-safe. */
public final class OpenSnapshot implements AutoCloseable {
  /** Smaller batches are done sooner than other threads wake. */
  private static final int LEAST_PARALLEL_BATCH = 16;

  private final Manifest manifest;
  private final ShardFiles files;
  private final Searcher searcher;
  private final QueryPlanner planner;

  /** The store stays the caller's to close. */
  public OpenSnapshot(SnapshotStore store, Manifest manifest) {
    this.manifest = manifest;
    files = new ShardFiles(store, manifest);
    planner = new QueryPlanner(files);
    searcher = Backend.named(manifest.backend()).open(manifest, files);
  }

  public Manifest manifest() {
    return manifest;
  }

  public QueryPlanner planner() {
    return planner;
  }

  public List<Hit> search(Query query) {
    float[] vector = query.getVector();
    if (vector == null) {
      Object id = Objects.requireNonNull(query.getLike());
      vector = find(id, planner.contextOf(query)).orElseThrow(() -> noSuchRow(id, query)).vector();
    }
    Request request = planner.plan(query, vector);
    List<Hit> hits = searcher.search(request);
    boolean ranShort =
        hits.size() < request.k()
            && query.getProbes() == 0
            && request.maxDistance() == Float.POSITIVE_INFINITY;
    if (ranShort) {
      Scope all = planner.scopeOf(query);
      if (all.shards().length > request.scope().shards().length) {
        return searcher.search(
            new Request(vector, request.k(), request.effort(), request.maxDistance(), all));
      }
    }
    return hits;
  }

  /** The hits of each query. It uses the common pool. */
  public List<List<Hit>> search(List<Query> batch) {
    List<Query> queries = List.copyOf(batch);
    List<List<Hit>> hits = new ArrayList<>(Collections.nCopies(queries.size(), List.of()));
    IntStream order = Arrays.stream(BatchOrder.of(queries, manifest.schema().dim()));
    boolean parallel =
        queries.size() >= LEAST_PARALLEL_BATCH && Runtime.getRuntime().availableProcessors() > 1;
    (parallel ? order.parallel() : order).forEach(i -> hits.set(i, search(queries.get(i))));
    return Collections.unmodifiableList(hits);
  }

  /** The row that a query is {@link Query#like}, if it is in the query's scope. */
  public Optional<Entry> lookup(Query query) {
    return find(
        Objects.requireNonNull(query.getLike(), "A lookup needs Query.like(id)"),
        planner.scopeOf(query));
  }

  /** Loads and checks as many shards as the cache has room for. */
  public void preload() {
    searcher.preload(planner.filledShards());
  }

  @Override
  public void close() {
    try (files) {
      searcher.close();
    }
  }

  private Optional<Entry> find(Object id, Scope scope) {
    List<Entry> found = searcher.find(typed(id, manifest.schema()), scope);
    if (found.size() > 1) {
      throw new InvalidQueryException(
          "Id "
              + id
              + " stands in "
              + found.size()
              + " contexts. Give the context of the row that you mean.");
    }
    return found.stream().findFirst();
  }

  private static Object typed(Object id, IndexSchema schema) {
    try {
      return schema.hasStringIds() ? id.toString() : Long.valueOf(id.toString());
    } catch (NumberFormatException e) {
      throw new InvalidQueryException(
          "The ids of this index are integers, and '" + id + "' is none.");
    }
  }

  private static InvalidQueryException noSuchRow(Object id, Query query) {
    return new InvalidQueryException(
        "No row has id "
            + id
            + (query.getContext().isEmpty() ? "" : " in the context " + query.getContext())
            + ". Check the id, or search by a vector.");
  }
}
