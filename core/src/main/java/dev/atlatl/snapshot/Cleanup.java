package dev.atlatl.snapshot;

import dev.atlatl.snapshot.CleanupReport.Reason;
import dev.atlatl.snapshot.CleanupReport.Removal;
import dev.atlatl.snapshot.CleanupReport.RunningBuild;
import dev.atlatl.snapshot.Current.Publication;
import dev.atlatl.storage.Parallel;
import dev.atlatl.storage.Storage.Listed;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Deletes what an index no longer needs. A run is first retired in {@code _CURRENT}, by the same
 * compare-and-swap that publishing uses, so it is either published or deleted, never both.
 */
public final class Cleanup {
  /** A run as storage showed it. */
  private record Run(
      RunFiles files,
      @Nullable Instant leaseExpiresAt,
      @Nullable Instant finishedAt,
      Optional<Manifest> manifest) {}

  private final SnapshotStore store;
  private final Retention retention;
  private final Instant now;

  public Cleanup(SnapshotStore store, Retention retention) {
    this.store = store;
    this.retention = retention;
    this.now = store.now();
  }

  public CleanupReport dryRun() {
    List<Run> runs = survey();
    return report(runs, condemn(runs, store.pointer().read()), false);
  }

  public CleanupReport run() {
    List<Run> runs = survey();
    AtomicReference<Map<String, Reason>> condemned = new AtomicReference<>(Map.of());
    store
        .pointer()
        .update(
            current -> {
              Map<String, Reason> verdicts = condemn(runs, current);
              condemned.set(verdicts);
              return current.retiring(verdicts.keySet());
            });
    return report(runs, Objects.requireNonNull(condemned.get()), true);
  }

  private List<Run> survey() {
    Current current = store.pointer().read();
    SortedMap<String, RunFiles> runs = RunFiles.list(store, Layout.TOP_FOLDERS);
    if (runs.isEmpty() && current.revision() == 0) {
      throw store.nothingPublished();
    }
    for (Publication kept : current.snapshots()) {
      runs.putIfAbsent(kept.snapshot(), new RunFiles(store, kept.snapshot(), List.of()));
    }
    return Parallel.map(List.copyOf(runs.values()), this::examine);
  }

  /** A build writes its manifest before it ends its lease, so this order cannot miss both. */
  private Run examine(RunFiles files) {
    String run = files.run();
    boolean takingItsLease =
        !files.files().isEmpty()
            && files.files().stream().allMatch(f -> f.path().startsWith(Layout.leaseFolder(run)));
    Instant expiry =
        RunLease.expiry(store, run)
            .orElse(takingItsLease ? files.files().get(0).modified().plus(RunLease.TERM) : null);
    Optional<Listed> manifest =
        files
            .manifest()
            .or(
                () ->
                    new RunFiles(store, run, store.storage().list(Layout.manifestFolder(run)))
                        .manifest());
    return new Run(
        files, expiry, manifest.map(Listed::modified).orElse(null), store.readableManifest(run));
  }

  private Map<String, Reason> condemn(List<Run> runs, Current current) {
    Map<String, Reason> verdicts = new LinkedHashMap<>();
    for (Run run : runs) {
      if (runningUntil(run).isEmpty()) {
        judge(run, current).ifPresent(reason -> verdicts.put(run.files.run(), reason));
      }
    }
    return verdicts;
  }

  private Optional<Reason> judge(Run run, Current current) {
    Publication publication = current.find(run.files.run()).orElse(null);
    if (publication != null) {
      Instant replacedAt = publication.replacedAt();
      int later = current.snapshots().indexOf(publication);
      return Optional.of(Reason.REPLACED)
          .filter(any -> replacedAt != null && retention.allowsDeleting(later, replacedAt, now));
    }
    Instant finishedAt = run.finishedAt;
    if (finishedAt == null || current.retired().contains(run.files.run())) {
      return Optional.of(Reason.UNFINISHED);
    }
    // Without a current snapshot, _CURRENT may have been lost, and this may be all that is left.
    long later =
        current.snapshots().stream().filter(kept -> kept.publishedAt().isAfter(finishedAt)).count();
    return Optional.of(Reason.UNPUBLISHED)
        .filter(
            any -> current.current() != null && retention.allowsDeleting(later, finishedAt, now));
  }

  private CleanupReport report(List<Run> runs, Map<String, Reason> condemned, boolean delete) {
    List<Removal> removed = new ArrayList<>();
    List<RunningBuild> running = new ArrayList<>();
    List<RunFiles> doomed = new ArrayList<>();
    for (Run run : runs) {
      String id = run.files.run();
      Reason reason = condemned.getOrDefault(id, Reason.LEFTOVERS);
      Optional<RunFiles> files =
          reason == Reason.LEFTOVERS
              ? run.manifest.map(run.files::leftOver).filter(left -> !left.files().isEmpty())
              : Optional.of(run.files);
      if (runningUntil(run).isPresent()) {
        running.add(new RunningBuild(id, runningUntil(run).get()));
      } else if (files.isPresent()) {
        doomed.add(files.get());
        removed.add(new Removal(id, reason, files.get().files().size(), files.get().bytes()));
      }
    }
    if (delete) {
      Parallel.forEach(doomed, RunFiles::delete);
    }
    return new CleanupReport(removed, running);
  }

  private Optional<Instant> runningUntil(Run run) {
    return Optional.ofNullable(run.leaseExpiresAt).filter(now::isBefore);
  }
}
