package dev.atlatl;

import dev.atlatl.snapshot.Cleanup;
import dev.atlatl.snapshot.CleanupReport;
import dev.atlatl.snapshot.HistoryEntry;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.Publisher;
import dev.atlatl.snapshot.Retention;
import dev.atlatl.snapshot.SnapshotStore;
import dev.atlatl.snapshot.Verification;
import dev.atlatl.storage.StorageOptions;
import java.util.List;
import java.util.Map;

/**
 * Manages the snapshots of an index. Every call is safe beside builds, readers and other admins.
 */
public final class IndexAdmin implements AutoCloseable {
  private final SnapshotStore store;

  private IndexAdmin(SnapshotStore store) {
    this.store = store;
  }

  public static IndexAdmin open(String location) {
    return open(location, StorageOptions.NONE);
  }

  public static IndexAdmin open(String location, Map<String, String> storageOptions) {
    return open(location, StorageOptions.of(storageOptions));
  }

  public static IndexAdmin open(String location, StorageOptions options) {
    return new IndexAdmin(SnapshotStore.open(location, options));
  }

  /** The current snapshot, then the replaced ones, then the unpublished, each the latest first. */
  public List<HistoryEntry> history() {
    return HistoryEntry.allOf(store);
  }

  /** Makes a finished snapshot current, if it passes the guards. Does nothing if it is current. */
  public Manifest publish(String snapshot) {
    return publish(snapshot, false);
  }

  /** With {@code force}, also one that changes the schema or has under half of the current rows. */
  public Manifest publish(String snapshot, boolean force) {
    return new Publisher(store).publish(snapshot, force);
  }

  /** Returns to the snapshot that the current one replaced. Each call goes one further back. */
  public Manifest rollback() {
    return new Publisher(store).rollback(null);
  }

  /** Returns to a snapshot that was current before. */
  public Manifest rollback(String snapshot) {
    return new Publisher(store).rollback(snapshot);
  }

  /** Deletes the remains of dead builds, and snapshots that were replaced over 7 days ago. */
  public CleanupReport cleanup() {
    return cleanup(Retention.DEFAULT);
  }

  /** Never deletes the current snapshot, a running build, or a file that others wrote. */
  public CleanupReport cleanup(Retention retention) {
    return new Cleanup(store, retention).run();
  }

  /** What {@link #cleanup} would delete. Changes nothing. */
  public CleanupReport planCleanup(Retention retention) {
    return new Cleanup(store, retention).dryRun();
  }

  /**
   * Reads every file of the current snapshot and compares it with the manifest.
   *
   * @throws CorruptIndexException if the manifest itself is damaged
   */
  public Verification verify() {
    return Verification.of(store, store.current());
  }

  public Verification verify(String snapshot) {
    return Verification.of(store, store.manifest(snapshot));
  }

  @Override
  public void close() {
    store.close();
  }
}
