package dev.atlatl.snapshot;

import dev.atlatl.CorruptIndexException;
import dev.atlatl.PublishManifestException;
import dev.atlatl.PublishRefusedException;
import dev.atlatl.ShardCoverageException;
import dev.atlatl.StorageException;
import dev.atlatl.schema.IndexSchema;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One build, as its driver sees it: begin, let tasks write through {@link #output}, {@link
 * #finish}, {@link #publish}, and close whatever happened. For one thread.
 */
public final class BuildRun implements AutoCloseable {
  private static final int MANIFEST_TRIES = 3;

  private final SnapshotStore store;
  private final boolean force;
  private final Publisher publisher;
  private final Optional<Guards> guards;
  private final String id;
  private final RunLease lease;

  /** Set from the moment when storage may hold it, after which others may publish it. */
  private @Nullable Manifest manifest;

  private boolean finished;

  private BuildRun(SnapshotStore store, boolean force) {
    this.store = store;
    this.force = force;
    this.publisher = new Publisher(store);
    this.guards = force ? Optional.empty() : publisher.guards();
    this.id = Layout.newRun(store.now());
    this.lease = new RunLease(store, id, RunLease.RENEWAL);
  }

  /**
   * Notes which snapshot is current, and takes a lease. The store stays the caller's to close.
   *
   * @param force passes all guards
   */
  public static BuildRun begin(SnapshotStore store, boolean force) {
    return new BuildRun(store, force);
  }

  /** The id of the run, and of the snapshot that it builds. */
  public String id() {
    return id;
  }

  /** Refuses a change of dimension, metric or id type now, as {@link #finish} would later. */
  public void checkSchema(IndexSchema schema) {
    guards.ifPresent(current -> current.checkSchema(schema));
  }

  /** Refuses under half of the current rows now, as {@link #finish} would later. */
  public void checkRows(long rows) {
    guards.ifPresent(current -> current.checkRows(rows));
  }

  /** Stores a file of the whole snapshot, such as {@code centroids.npy}. */
  public StoredFile storeMetadata(String name, byte[] bytes) {
    String path = Layout.metadata(id) + "/" + name;
    if (Layout.runOf(path).isEmpty()) {
      throw new IllegalArgumentException("Cleanup would not know " + name + ": add it to Layout");
    }
    store.storage().write(path, bytes);
    return FileCheck.describe(path, bytes);
  }

  /** What tasks write their shards through. */
  public ShardOutput output() {
    return new ShardOutput(store.location(), store.options(), id);
  }

  /**
   * Checks the guards and the files, and writes the manifest. Now the snapshot can be published.
   */
  public void finish(Manifest built) {
    if (!built.snapshot().equals(id)) {
      throw new IllegalArgumentException("Run " + id + " got the manifest of " + built.snapshot());
    }
    guards.ifPresent(current -> current.check(built));
    for (int tries = 1; !finished; tries++) {
      try {
        publisher.checkNotRetired(store.pointer().read(), id);
        checkComplete(built);
        manifest = built;
        store
            .storage()
            .write(Layout.manifest(id), ManifestFile.JSON.encode(new ManifestFile(force, built)));
        finished = true;
      } catch (StorageException e) {
        if (tries == MANIFEST_TRIES) {
          throw new PublishManifestException(
              "The manifest of snapshot %s was not written, so nothing was published. %s Build again"
                      .formatted(id, e.getMessage())
                  + " once storage works.",
              e);
        }
      }
    }
  }

  /**
   * Makes the finished snapshot current.
   *
   * @throws dev.atlatl.PublishCurrentException if the current snapshot is no longer the one that
   *     the run began with, or storage failed
   * @throws PublishRefusedException if cleanup has retired the run
   */
  public void publish() {
    if (!finished) {
      throw new IllegalStateException("Run " + id + " is not finished");
    }
    publisher.advanceTo(id);
  }

  /**
   * Removes the attempts that lost, or everything if the run was not finished, and ends the lease.
   * What storage does not let it remove is left to cleanup.
   */
  @Override
  public void close() {
    try (lease) {
      RunFiles data = RunFiles.dataOf(store, id);
      if (manifest == null || (!finished && store.findManifest(id).isEmpty())) {
        data.delete();
      } else {
        data.leftOver(manifest).delete();
      }
    } catch (StorageException e) {
      LoggerFactory.getLogger(BuildRun.class)
          .warn("`atlatl cleanup` will remove what run {} left. {}", id, e.getMessage());
    }
  }

  private void checkComplete(Manifest built) {
    try {
      RunFiles.dataOf(store, id).checkComplete(built);
    } catch (CorruptIndexException e) {
      throw new ShardCoverageException(
          "The driver does not see what a task wrote, so nothing was published. On a cluster, the"
              + " index must lie on S3 or on a disk that all machines share. "
              + e.getMessage());
    }
  }
}
