package dev.atlatl.snapshot;

import dev.atlatl.CorruptIndexException;
import dev.atlatl.PublishCurrentException;
import dev.atlatl.PublishRefusedException;
import dev.atlatl.SnapshotNotFoundException;
import dev.atlatl.StorageException;
import dev.atlatl.UnsupportedFormatException;
import dev.atlatl.snapshot.Current.Publication;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes a snapshot current, provided that nobody has done so since this publisher was made. */
public final class Publisher {
  private final SnapshotStore store;
  private final Current base;

  public Publisher(SnapshotStore store) {
    this.store = store;
    this.base = store.pointer().read();
  }

  /** Publishes a finished snapshot. Does nothing if it is current. */
  public Manifest publish(String snapshot, boolean force) {
    checkNotRetired(base, snapshot);
    ManifestFile file = store.manifestFile(snapshot);
    if (!force && !file.forced() && base.find(snapshot).isEmpty()) {
      guards().ifPresent(guards -> guards.check(file.manifest()));
    }
    RunFiles.dataOf(store, snapshot).checkComplete(file.manifest());
    advanceTo(snapshot);
    return file.manifest();
  }

  /** Returns to a snapshot that was current before; by default the one that this one replaced. */
  public Manifest rollback(@Nullable String snapshot) {
    Publication head = base.head().orElseThrow(store::nothingPublished);
    String target = snapshot == null ? head.previous() : snapshot;
    if (target == null) {
      throw new SnapshotNotFoundException(
          "Nothing came before snapshot %s of %s. `atlatl history` lists what else can be named."
              .formatted(head.snapshot(), store.location()));
    }
    checkNotRetired(base, target);
    Manifest manifest = store.manifest(target);
    Publication earlier =
        base.find(target)
            .orElseThrow(
                () ->
                    new PublishRefusedException(
                        "Snapshot " + target + " was never current. " + howToPublish(target)));
    RunFiles.dataOf(store, target).checkComplete(manifest);
    move(target, earlier.previous());
    return manifest;
  }

  /** The guards of the snapshot that is to be replaced, if there is one. */
  Optional<Guards> guards() {
    try {
      return base.head().map(head -> new Guards(store.location(), store.manifest(head.snapshot())));
    } catch (CorruptIndexException | UnsupportedFormatException e) {
      throw new PublishRefusedException(
          e.getMessage() + " To replace a snapshot that cannot be read, pass --force.");
    }
  }

  void advanceTo(String snapshot) {
    move(snapshot, base.current());
  }

  void checkNotRetired(Current found, String snapshot) {
    if (Layout.isRun(snapshot) && found.isRetired(snapshot)) {
      throw new PublishRefusedException(
          "Snapshot %s of %s cannot be published: cleanup has removed it, because it was old or its"
                  .formatted(snapshot, store.location())
              + " build had stalled past its lease. Build it again.");
    }
  }

  private void move(String snapshot, @Nullable String previous) {
    try {
      store.pointer().update(found -> moved(found, snapshot, previous));
    } catch (StorageException e) {
      throw new PublishCurrentException(
          "Snapshot %s is complete, but may not have become current. %s %s"
              .formatted(snapshot, e.getMessage(), howToPublish(snapshot)),
          snapshot,
          e);
    }
  }

  private Current moved(Current found, String snapshot, @Nullable String previous) {
    if (snapshot.equals(found.current())) {
      return found;
    }
    checkNotRetired(found, snapshot);
    if (!found.head().equals(base.head())) {
      throw new PublishCurrentException(
          "Snapshot %s is complete, but was not published: meanwhile another build or a rollback"
                  .formatted(snapshot)
              + " made %s current. %s".formatted(found.current(), howToPublish(snapshot)),
          snapshot,
          null);
    }
    return found.pointingTo(snapshot, previous, store.now());
  }

  private String howToPublish(String snapshot) {
    return "To publish it without a rebuild, run: atlatl publish %s %s"
        .formatted(ShellWords.quote(store.location()), snapshot);
  }
}
