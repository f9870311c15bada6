package dev.atlatl.snapshot;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The least work that reached a recall when the snapshot was built.
 *
 * @param probes how many shards to search, in the router's order
 * @param effort within them; null scans them exactly
 */
public record RecallLevel(double target, double measured, int probes, @Nullable Effort effort)
    implements Serializable {

  /** The first level that is good enough. Without one, only an exact search is. */
  public static Optional<RecallLevel> reaching(double recall, List<RecallLevel> levels) {
    for (RecallLevel level : levels) {
      if (level.target >= recall) {
        return Optional.of(level);
      }
    }
    return Optional.empty();
  }
}
