package dev.atlatl.snapshot;

import dev.atlatl.storage.Parallel;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One snapshot that an index holds.
 *
 * @param publishedAt when it last became current
 * @param manifest null if it is missing or damaged
 */
public record HistoryEntry(
    String snapshot,
    State state,
    @Nullable Instant publishedAt,
    @Nullable Instant replacedAt,
    @Nullable Manifest manifest) {

  /** Whether readers get the snapshot, got it once, or never did. */
  public enum State {
    CURRENT,
    REPLACED,
    UNPUBLISHED;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static List<HistoryEntry> allOf(SnapshotStore store) {
    Current current = store.pointer().read();
    List<String> snapshots = new ArrayList<>();
    current.snapshots().forEach(kept -> snapshots.add(kept.snapshot()));
    RunFiles.list(store, List.of(Layout.MANIFESTS)).values().stream()
        .filter(files -> files.manifest().isPresent())
        .sorted(Comparator.comparing(files -> files.manifest().orElseThrow().modified()))
        .map(RunFiles::run)
        .filter(run -> current.find(run).isEmpty() && !current.isRetired(run))
        .forEachOrdered(run -> snapshots.add(current.snapshots().size(), run));
    if (snapshots.isEmpty()) {
      throw store.nothingPublished();
    }
    return Parallel.map(snapshots, snapshot -> of(store, current, snapshot));
  }

  private static HistoryEntry of(SnapshotStore store, Current current, String snapshot) {
    Manifest manifest = store.readableManifest(snapshot).orElse(null);
    State state = snapshot.equals(current.current()) ? State.CURRENT : State.REPLACED;
    return current
        .find(snapshot)
        .map(
            kept ->
                new HistoryEntry(snapshot, state, kept.publishedAt(), kept.replacedAt(), manifest))
        .orElseGet(() -> new HistoryEntry(snapshot, State.UNPUBLISHED, null, null, manifest));
  }
}
