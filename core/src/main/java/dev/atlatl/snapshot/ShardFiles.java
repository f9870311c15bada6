package dev.atlatl.snapshot;

import dev.atlatl.storage.Parallel;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.List;

/**
 * The files of one snapshot, published or not, each checked against the manifest before it is used.
 * Thread-safe. Closing it closes its pools, but not the store.
 */
public final class ShardFiles implements Closeable {
  /** How many small files are read at a time. A remote one is nearly all waiting. */
  private static final int REMOTE_READS = 32;

  private static final int LOCAL_READS = 4;

  private final SnapshotStore store;
  private final Manifest manifest;
  private final List<ShardPool<?>> pools = new ArrayList<>();

  public ShardFiles(SnapshotStore store, Manifest manifest) {
    this.store = store;
    this.manifest = manifest;
  }

  public Manifest manifest() {
    return manifest;
  }

  /** Reads a small file whose path is relative to the index, such as the routing matrix. */
  public byte[] read(StoredFile file) {
    String name = store.name(file.path());
    byte[] bytes =
        store.storage().read(file.path()).orElseThrow(() -> FileCheck.missing(name)).bytes();
    FileCheck.compare(file, FileCheck.describe(file.path(), bytes), name);
    return bytes;
  }

  /** Reads one small file of a shard, and fetches nothing else. */
  public byte[] read(int shard, String name) {
    Shard owner = manifest.shards().get(shard);
    return read(
        owner.files().stream()
            .filter(file -> file.path().equals(name))
            .findFirst()
            .map(owner::inIndex)
            .orElseThrow(() -> FileCheck.missing(store.name(owner.folder() + "/" + name))));
  }

  /** Reads that file of every shard, in parallel. A shard without files gives no bytes. */
  public List<byte[]> readEach(String name) {
    return Parallel.map(
        manifest.shards(),
        store.isRemote() ? REMOTE_READS : LOCAL_READS,
        shard -> shard.files().isEmpty() ? new byte[0] : read(shard.number(), name));
  }

  /** Makes a pool that opens each shard when it is first needed. */
  public synchronized <T extends Closeable> ShardPool<T> pool(ShardPool.Opener<T> opener) {
    ShardPool<T> pool = new ShardPool<>(store, manifest.shards(), opener);
    pools.add(pool);
    return pool;
  }

  @Override
  public synchronized void close() {
    pools.forEach(ShardPool::close);
  }
}
