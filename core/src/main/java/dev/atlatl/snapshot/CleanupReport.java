package dev.atlatl.snapshot;

import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** What a cleanup deleted, or would delete, and the builds that it left alone. */
public record CleanupReport(List<Removal> removed, List<RunningBuild> running) {

  /** Why files went. */
  public enum Reason {
    /** A snapshot that was current once. */
    REPLACED,
    /** A snapshot that was finished, but never current. */
    UNPUBLISHED,
    /** What a dead build or an interrupted cleanup left. */
    UNFINISHED,
    /** Files that a kept snapshot does not need, such as task attempts that lost. */
    LEFTOVERS;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The files of one run. */
  public record Removal(String snapshot, Reason reason, int files, long bytes) {}

  /** A build that holds a lease. If it was killed, a cleanup after that time removes it. */
  public record RunningBuild(String snapshot, Instant leaseExpiresAt) {}

  public long bytes() {
    return removed.stream().mapToLong(Removal::bytes).sum();
  }
}
