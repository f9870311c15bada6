package dev.atlatl.search;

import dev.atlatl.InvalidQueryException;
import dev.atlatl.Query;
import dev.atlatl.ShardAssignmentException;
import dev.atlatl.filter.Filter;
import dev.atlatl.routing.Router;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.shard.Request;
import dev.atlatl.shard.Scope;
import dev.atlatl.snapshot.Effort;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.RecallLevel;
import dev.atlatl.snapshot.Shard;
import dev.atlatl.snapshot.ShardFiles;
import dev.atlatl.vector.Distance;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Checks a query, and chooses its shards, filter and effort. It opens no shard. Thread-safe. */
public final class QueryPlanner {
  private final Manifest manifest;
  private final IndexSchema schema;
  private final Router router;
  private final long rows;
  private final int[] filledShards;
  private final int[] allPayload;
  private final List<String> payloadNames;

  public QueryPlanner(ShardFiles files) {
    manifest = files.manifest();
    schema = manifest.schema();
    router = Router.load(manifest.routing(), files::read, schema, manifest.shards().size());
    rows = manifest.rows();
    filledShards =
        manifest.shards().stream()
            .filter(shard -> shard.rows() > 0)
            .mapToInt(Shard::number)
            .toArray();
    allPayload = IntStream.range(0, schema.payload().size()).toArray();
    payloadNames = schema.payload().stream().map(Column::name).toList();
  }

  /** Plans the query for this vector. The request's scope holds the shards to search. */
  public Request plan(Query query, float[] vector) {
    Optional<String> problem = Distance.problemWith(vector, schema.dim(), schema.metric());
    if (problem.isPresent()) {
      throw new InvalidQueryException(
          "The query has " + problem.get() + ". Embed it as the index's vectors were embedded.");
    }
    RecallLevel level =
        RecallLevel.reaching(
                query.getRecall() == 0 ? manifest.recallTarget() : query.getRecall(),
                manifest.recallLevels())
            .orElse(null);
    if (query.isAllContexts() && !schema.context().isEmpty()) {
      // Effort was measured within contexts, where a search has far fewer rows to choose from.
      level = null;
    }
    Scope scope = scopeOf(query);
    int probes = query.getProbes();
    if (probes > 0 && !Router.isByVector(manifest.routing())) {
      throw new InvalidQueryException(
          "The "
              + manifest.routing().strategy()
              + " strategy has no nearest shards to probe. Leave the probes out, or name the shards.");
    }
    // The rows that pass a filter may all lie far from the query.
    if (probes == 0 && level != null && scope.filter() == null && query.getShards() == null) {
      probes = (int) Math.ceil(level.probes() * Effort.growthFor(query.getK()));
    }
    if (probes > 0 && probes < scope.shards().length) {
      scope = scope.withShards(nearestShards(vector, scope.shards(), probes));
    }
    return new Request(
        vector,
        (int) Math.min(query.getK(), rows),
        level == null ? null : level.effort(),
        query.getMaxDistance(),
        scope);
  }

  /** The shards that have rows, ascending. */
  public int[] filledShards() {
    return filledShards.clone();
  }

  /** The likeliest of these ascending shards, the likeliest first. */
  public int[] nearestShards(float[] vector, int[] among, int count) {
    return Arrays.stream(router.rank(vector))
        .filter(shard -> Arrays.binarySearch(among, shard) >= 0)
        .limit(count)
        .toArray();
  }

  /** All that the query may see. */
  public Scope scopeOf(Query query) {
    Scope context = contextOf(query);
    Filter filter = context.filter();
    if (query.getFilter() != null) {
      Filter own = Filter.compile(query.getFilter(), schema);
      filter = filter == null ? own : filter.and(own);
    }
    int[] chosen = query.getShards();
    List<String> payload = query.getPayload();
    return new Scope(
        chosen == null ? context.shards() : among(context.shards(), chosen),
        filter,
        payload == null ? allPayload : positionsOf(payload));
  }

  /** All that the query's context may see, whatever its filter and shards. */
  Scope contextOf(Query query) {
    if (query.getContext().isEmpty()) {
      if (!schema.context().isEmpty() && !query.isAllContexts()) {
        throw new InvalidQueryException(
            "This index needs a context. Give a value for each of "
                + schema.context().stream().map(Column::name).toList()
                + ", or ask for all contexts.");
      }
      return new Scope(filledShards, null, allPayload);
    }
    if (schema.context().isEmpty()) {
      throw new InvalidQueryException(
          "This index has no context, since it was not built with the cel strategy. Use a filter for "
              + query.getContext().keySet()
              + ".");
    }
    if (query.isAllContexts()) {
      throw new InvalidQueryException(
          "The query gives a context and asks for all contexts. Choose one.");
    }
    Filter filter = Filter.context(schema, query.getContext());
    try {
      long shard =
          router.shardOf(0L, new float[0], Filter.contextValues(schema, query.getContext()));
      // The build would have failed on a row whose shard is out of range, so there is none.
      boolean filled =
          shard >= 0
              && shard < manifest.shards().size()
              && manifest.shards().get((int) shard).rows() > 0;
      return new Scope(filled ? new int[] {(int) shard} : new int[0], filter, allPayload);
    } catch (ShardAssignmentException e) {
      throw new InvalidQueryException("The context has no shard. " + e.getMessage());
    }
  }

  private int[] among(int[] allowed, int[] chosen) {
    for (int shard : chosen) {
      if (shard < 0 || shard >= manifest.shards().size()) {
        throw new InvalidQueryException(
            "There is no shard "
                + shard
                + ". The shards are 0 to "
                + (manifest.shards().size() - 1)
                + ".");
      }
    }
    return Arrays.stream(chosen)
        .filter(shard -> Arrays.binarySearch(allowed, shard) >= 0)
        .sorted()
        .distinct()
        .toArray();
  }

  private int[] positionsOf(List<String> columns) {
    int[] positions = new int[columns.size()];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = payloadNames.indexOf(columns.get(i));
      if (positions[i] < 0) {
        throw new InvalidQueryException(
            "There is no payload column '"
                + columns.get(i)
                + "'. The index has "
                + payloadNames
                + ".");
      }
    }
    return positions;
  }
}
