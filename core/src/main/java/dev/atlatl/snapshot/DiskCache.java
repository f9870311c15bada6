package dev.atlatl.snapshot;

import dev.atlatl.StorageException;
import dev.atlatl.storage.Folders;
import dev.atlatl.storage.ScratchFolder;
import dev.atlatl.storage.StorageOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the disk that copies of remote shards take, by closing the least recently used. Shards in
 * use are never closed, so they may exceed the bound until they are released; so may a single one.
 */
final class DiskCache {
  private static final long MAX_DEFAULT_BYTES = 64L << 30;

  private record Key(Path folder, Optional<Long> bytes) {}

  /** All readers of a JVM with the same settings share one bound. */
  private static final Map<Key, DiskCache> CACHES = new ConcurrentHashMap<>();

  private final Path parent;
  private final long capacity;
  private final List<Space> spaces = new ArrayList<>();
  private @Nullable ScratchFolder scratch;
  private long bytes;
  private final AtomicLong clock = new AtomicLong();
  private volatile long epoch;
  private volatile boolean overfull;

  private DiskCache(Key key) {
    this.parent = key.folder();
    this.capacity = key.bytes().orElseGet(() -> defaultCapacity(key.folder()));
  }

  static DiskCache of(StorageOptions options) {
    Key key = new Key(options.cacheDir().toAbsolutePath().normalize(), options.cacheBytes());
    return CACHES.computeIfAbsent(key, DiskCache::new);
  }

  long capacity() {
    return capacity;
  }

  /**
   * Makes room for a shard. Waits for other downloads rather than exceed the bound, but never for a
   * lease, which the caller itself may hold.
   */
  synchronized Space reserve(long size) {
    evictDownTo(capacity - size, 0);
    while (bytes + size > capacity && spaces.stream().anyMatch(space -> space.shard == null)) {
      try {
        wait();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new StorageException("Interrupted while waiting for room in " + parent + ".", e);
      }
      evictDownTo(capacity - size, 0);
    }
    if (scratch == null) {
      scratch = ScratchFolder.in(parent);
    }
    Space space = new Space(scratch.path().resolve(Long.toString(newEpoch())), size);
    spaces.add(space);
    account(size);
    return space;
  }

  /**
   * Only a shard's first use in each epoch is recorded, so that searches of cached shards write
   * nothing that threads share.
   */
  long newEpoch() {
    long now = clock.incrementAndGet();
    epoch = now;
    return now;
  }

  private synchronized void evictDownTo(long limit, int keep) {
    while (bytes > limit && spaces.size() > keep) {
      Optional<OpenShard<?>> oldest =
          spaces.stream()
              .filter(space -> space.shard != null && !space.shard.isRetired())
              .filter(space -> space.shard != null && space.shard.isIdle())
              .min(Comparator.comparingLong(space -> space.lastUsed))
              .map(space -> space.shard);
      if (oldest.isEmpty()) {
        return;
      }
      oldest.get().retire();
    }
  }

  private void account(long change) {
    bytes += change;
    overfull = bytes > capacity && spaces.size() > 1;
  }

  private static long defaultCapacity(Path folder) {
    try {
      long free = Files.getFileStore(Files.createDirectories(folder)).getUsableSpace();
      return Math.min(MAX_DEFAULT_BYTES, free / 4);
    } catch (IOException e) {
      throw Folders.failure("keep shards in", folder, e);
    }
  }

  /** The room of one shard. Closing it deletes its files. */
  final class Space implements AutoCloseable {
    private final Path folder;
    private final long size;
    private @Nullable OpenShard<?> shard;
    private volatile long lastUsed;

    private Space(Path folder, long size) {
      this.folder = folder;
      this.size = size;
    }

    Path folder() {
      return folder;
    }

    void filledBy(OpenShard<?> opened) {
      synchronized (DiskCache.this) {
        shard = opened;
        DiskCache.this.notifyAll();
      }
    }

    void used() {
      if (lastUsed < epoch) {
        lastUsed = clock.incrementAndGet();
      }
      if (overfull) {
        evictDownTo(capacity, 1);
      }
    }

    @Override
    public void close() {
      synchronized (DiskCache.this) {
        spaces.remove(this);
        account(-size);
        DiskCache.this.notifyAll();
        Folders.delete(folder);
        ScratchFolder unused = spaces.isEmpty() ? scratch : null;
        if (unused != null) {
          scratch = null;
          unused.close();
        }
      }
    }
  }
}
