package dev.atlatl;

import dev.atlatl.search.LiveSnapshot;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.SnapshotStore;
import dev.atlatl.storage.StorageOptions;
import dev.atlatl.vector.Kernels;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Function;

/**
 * Searches an index on disk or S3, without Spark. Thread-safe: open one and share it.
 *
 * <pre>{@code
 * try (IndexReader index = IndexReader.open("s3://bucket/pages")) {
 *   List<Hit> hits = index.search(Query.nearest(vector).k(10).filter("lang == 'en'"));
 * }
 * }</pre>
 */
public final class IndexReader implements AutoCloseable {
  private final LiveSnapshot live;
  private final boolean pinned;

  private IndexReader(
      String location,
      Map<String, String> options,
      Function<SnapshotStore, Manifest> choice,
      boolean pinned) {
    live = new LiveSnapshot(SnapshotStore.open(location, StorageOptions.of(options)), choice);
    this.pinned = pinned;
  }

  /** Opens the current snapshot. Its shards load when a search first needs them. */
  public static IndexReader open(String location) {
    return open(location, Map.of());
  }

  public static IndexReader open(Path folder) {
    return open(folder.toAbsolutePath().toString());
  }

  public static IndexReader open(String location, Map<String, String> storageOptions) {
    return new IndexReader(location, storageOptions, SnapshotStore::current, false);
  }

  /** Opens one snapshot, published or not, and stays on it. */
  public static IndexReader openSnapshot(
      String location, String snapshot, Map<String, String> storageOptions) {
    return new IndexReader(location, storageOptions, store -> store.manifest(snapshot), true);
  }

  /** For people: which kernels this JVM searches with. */
  public static String kernels() {
    return Kernels.ACTIVE.name();
  }

  /** Of the snapshot that answers now. */
  public Manifest manifest() {
    return live.manifest();
  }

  /** The hits, nearest first. */
  public List<Hit> search(Query query) {
    return live.with(snapshot -> snapshot.search(query));
  }

  /** The hits of each query, in order and all from one snapshot. It uses the common pool. */
  public List<List<Hit>> search(List<Query> queries) {
    return live.with(snapshot -> snapshot.search(queries));
  }

  /** Searches on the common pool. */
  public CompletableFuture<List<Hit>> searchAsync(Query query) {
    return searchAsync(query, ForkJoinPool.commonPool());
  }

  public CompletableFuture<List<Hit>> searchAsync(Query query, Executor executor) {
    return CompletableFuture.supplyAsync(() -> search(query), executor);
  }

  /** The row with this id. */
  public Optional<Entry> lookup(Object id) {
    return lookup(Query.like(id));
  }

  /** The row of {@code Query.like(id)}, within that query's context, filter and shards. */
  public Optional<Entry> lookup(Query like) {
    return live.with(snapshot -> snapshot.lookup(like));
  }

  /** Loads and checks the shards now, as far as the cache has room, and not on first use. */
  public void preload() {
    live.with(
        snapshot -> {
          snapshot.preload();
          return snapshot;
        });
  }

  /**
   * Moves to the index's current snapshot, once that is loaded. Running searches finish on theirs.
   * If it throws, the reader goes on with the snapshot that it has.
   *
   * @return whether the snapshot changed; never for a reader of one named snapshot
   */
  public boolean refresh() {
    return !pinned && live.refresh();
  }

  /** Running searches finish first. */
  @Override
  public void close() {
    live.close();
  }
}
