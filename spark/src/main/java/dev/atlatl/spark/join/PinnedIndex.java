package dev.atlatl.spark.join;

import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.SnapshotStore;
import dev.atlatl.storage.StorageOptions;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The one snapshot that serves a join, on the driver.
 *
 * @param owner if the index is temporary, it lasts as long as this is reachable
 */
record PinnedIndex(Address address, Manifest manifest, @Nullable Object owner) {

  /** What an executor needs to open it. */
  record Address(String location, String snapshot, StorageOptions options) implements Serializable {
    SnapshotStore store() {
      return SnapshotStore.open(location, options);
    }

    /** Without the options, since plans show it. */
    @Override
    public String toString() {
      return location + ", snapshot=" + snapshot;
    }
  }

  static PinnedIndex of(String location, @Nullable String snapshot, StorageOptions options) {
    try (SnapshotStore store = SnapshotStore.open(location, options)) {
      Manifest manifest = snapshot == null ? store.current() : store.manifest(snapshot);
      return new PinnedIndex(
          new Address(store.location(), manifest.snapshot(), options), manifest, null);
    }
  }
}
