package dev.atlatl.snapshot;

import dev.atlatl.AtlatlException;
import dev.atlatl.storage.Parallel;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Opens the shards of a snapshot on demand and lends them out. A shard is never closed while it is
 * lent. Remote shards are downloaded to a cache, and closed when it needs their room. Thread-safe.
 */
public final class ShardPool<T extends Closeable> implements Closeable {
  /** Opens a shard whose files are all in a local folder, and checked. */
  @FunctionalInterface
  public interface Opener<T> {
    T open(Shard shard, Path folder) throws IOException;
  }

  private final SnapshotStore store;
  private final List<Shard> shards;
  private final Opener<T> opener;
  private final @Nullable DiskCache cache;
  private final AtomicReferenceArray<@Nullable OpenShard<T>> open;
  private final Object[] openingLocks;
  private volatile boolean closed;

  ShardPool(SnapshotStore store, List<Shard> shards, Opener<T> opener) {
    this.store = store;
    this.shards = shards;
    this.opener = opener;
    this.cache = store.cache().orElse(null);
    this.open = new AtomicReferenceArray<>(shards.size());
    this.openingLocks = Stream.generate(Object::new).limit(shards.size()).toArray();
  }

  /** Takes no lock if the shard is open. A failure to open it is not remembered. */
  public Lease<T> acquire(int shard) {
    int counter = OpenShard.counter();
    OpenShard<T> found = open.get(shard);
    if (found == null || !found.enter(counter)) {
      found = openAndEnter(shard, counter);
    }
    return new Lease<>(found, counter);
  }

  /** Opens these shards in parallel: as many, from the first on, as the cache has room for. */
  public void preload(int[] wanted) {
    for (int shard : wanted) {
      if (open.get(shard) == null && !shards.get(shard).files().isEmpty()) {
        openInParallel(wanted);
        return;
      }
    }
  }

  /** Closes the idle shards now, and the others when their last lease ends. */
  @Override
  public void close() {
    closed = true;
    for (int shard = 0; shard < shards.size(); shard++) {
      OpenShard<T> found = open.get(shard);
      if (found != null) {
        found.retire();
      }
    }
  }

  private void openInParallel(int[] wanted) {
    long room = Long.MAX_VALUE;
    if (cache != null) {
      room = cache.capacity();
      cache.newEpoch();
    }
    List<Integer> fitting = new ArrayList<>();
    for (int shard : Arrays.stream(wanted).distinct().toArray()) {
      room -= shards.get(shard).bytes();
      if (room >= 0 && !shards.get(shard).files().isEmpty()) {
        fitting.add(shard);
      }
    }
    // Those that are open go first, which saves them from being evicted for the others.
    List<Integer> absent = new ArrayList<>();
    for (int shard : fitting) {
      if (open.get(shard) == null) {
        absent.add(shard);
      } else {
        acquire(shard).close();
      }
    }
    Parallel.forEach(absent, shard -> acquire(shard).close());
  }

  private OpenShard<T> openAndEnter(int shard, int counter) {
    synchronized (openingLocks[shard]) {
      if (closed) {
        throw new IllegalStateException("The index at " + store.location() + " is closed");
      }
      OpenShard<T> found = open.get(shard);
      if (found != null && found.enter(counter)) {
        return found;
      }
      DiskCache.Space space = cache == null ? null : cache.reserve(shards.get(shard).bytes());
      OpenShard<T> opened = open(shards.get(shard), space);
      opened.enter(counter);
      open.set(shard, opened);
      if (space != null) {
        space.filledBy(opened);
      }
      if (closed) {
        opened.retire();
      }
      return opened;
    }
  }

  private OpenShard<T> open(Shard shard, DiskCache.@Nullable Space space) {
    OpenShard<T> opened = null;
    try {
      Path folder =
          space == null ? store.storage().localPath(shard.folder()).orElseThrow() : space.folder();
      Parallel.forEach(
          shard.files(),
          file ->
              FileCheck.fetch(
                  store, shard.inIndex(file), space == null ? null : folder.resolve(file.path())));
      opened =
          new OpenShard<>(
              opener.open(shard, folder),
              space,
              gone -> open.compareAndSet(shard.number(), gone, null));
      return opened;
    } catch (IOException e) {
      throw new AtlatlException("Cannot open " + store.name(shard.folder()) + ": " + e, e);
    } finally {
      if (opened == null && space != null) {
        space.close();
      }
    }
  }
}
