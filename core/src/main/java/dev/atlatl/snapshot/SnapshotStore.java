package dev.atlatl.snapshot;

import dev.atlatl.CorruptIndexException;
import dev.atlatl.SnapshotNotFoundException;
import dev.atlatl.UnsupportedFormatException;
import dev.atlatl.storage.Locations;
import dev.atlatl.storage.Storage;
import dev.atlatl.storage.StorageOptions;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** The snapshots at one location. Thread-safe. Opening it reads nothing. */
public final class SnapshotStore implements AutoCloseable {
  private final String location;
  private final StorageOptions options;
  private final Storage storage;
  private final Clock clock;

  SnapshotStore(String location, StorageOptions options, Clock clock) {
    this.location = Locations.normalize(location);
    this.options = options;
    this.storage = Storage.open(this.location, options);
    this.clock = clock;
  }

  public static SnapshotStore open(String location, StorageOptions options) {
    return new SnapshotStore(location, options, Clock.systemUTC());
  }

  /** An absolute path or a URI, without a trailing slash. */
  public String location() {
    return location;
  }

  /** The id of the current snapshot, at the cost of one small read. */
  public String currentSnapshot() {
    String snapshot = pointer().read().current();
    if (snapshot == null) {
      throw nothingPublished();
    }
    return snapshot;
  }

  public Manifest current() {
    String snapshot = currentSnapshot();
    while (true) {
      Optional<ManifestFile> file = findManifest(snapshot);
      if (file.isPresent()) {
        return file.get().manifest();
      }
      // It may have been replaced and cleaned away since we looked.
      String latest = currentSnapshot();
      if (latest.equals(snapshot)) {
        throw missingManifest(snapshot);
      }
      snapshot = latest;
    }
  }

  /** Any finished snapshot, published or not. */
  public Manifest manifest(String snapshot) {
    return manifestFile(snapshot).manifest();
  }

  /** The full name of a snapshot's manifest file. */
  public String manifestLocation(String snapshot) {
    return name(Layout.manifest(snapshot));
  }

  @Override
  public void close() {
    storage.close();
  }

  ManifestFile manifestFile(String snapshot) {
    return findManifest(snapshot)
        .orElseThrow(
            () ->
                pointer().read().find(snapshot).isPresent()
                    ? missingManifest(snapshot)
                    : new SnapshotNotFoundException(
                        "%s has no snapshot '%s'. `atlatl history` lists those that it has."
                            .formatted(location, snapshot)));
  }

  Optional<ManifestFile> findManifest(String snapshot) {
    if (!Layout.isRun(snapshot)) {
      return Optional.empty();
    }
    String name = manifestLocation(snapshot);
    Optional<ManifestFile> file =
        storage
            .read(Layout.manifest(snapshot))
            .map(content -> ManifestFile.JSON.decode(content.bytes(), name));
    if (file.isPresent() && !file.get().manifest().snapshot().equals(snapshot)) {
      throw FileCheck.corrupt(name, "belongs to another snapshot");
    }
    return file;
  }

  /** For work that must go on beside a damaged snapshot. */
  Optional<Manifest> readableManifest(String snapshot) {
    try {
      return findManifest(snapshot).map(ManifestFile::manifest);
    } catch (CorruptIndexException | UnsupportedFormatException unreadable) {
      return Optional.empty();
    }
  }

  SnapshotNotFoundException nothingPublished() {
    return new SnapshotNotFoundException(
        "No index is published at %s. Check the location, or build one there with `atlatl build`."
            .formatted(location));
  }

  Storage storage() {
    return storage;
  }

  StorageOptions options() {
    return options;
  }

  /** Where copies of files go, unless they are read in place. */
  Optional<DiskCache> cache() {
    return isRemote() ? Optional.of(DiskCache.of(options)) : Optional.empty();
  }

  boolean isRemote() {
    return storage.localPath("").isEmpty();
  }

  Pointer pointer() {
    return new Pointer(storage, name(Layout.CURRENT));
  }

  Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.MILLIS);
  }

  /** The full name of a file, for messages. */
  String name(String path) {
    return location + "/" + path;
  }

  private CorruptIndexException missingManifest(String snapshot) {
    return FileCheck.missing(manifestLocation(snapshot));
  }
}
