package dev.atlatl.snapshot;

import dev.atlatl.ConfigValidationException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which snapshots cleanup may delete: those that every given limit allows. With neither limit, the
 * age is 7 days.
 *
 * @param keepLast how many published snapshots to keep, the current one among them
 * @param olderThan counted from when a snapshot was replaced or, if unpublished, finished
 */
public record Retention(@Nullable Integer keepLast, @Nullable Duration olderThan) {
  public static final Retention DEFAULT = new Retention(null, null);

  public Retention {
    if (keepLast != null && keepLast < 0) {
      throw new ConfigValidationException("--keep-last must be 0 or more, not " + keepLast + ".");
    }
    if (olderThan != null && olderThan.isNegative()) {
      throw new ConfigValidationException("--older-than must not be negative.");
    }
    if (keepLast == null && olderThan == null) {
      olderThan = Duration.ofDays(7);
    }
  }

  public static Retention keepingLast(int snapshots) {
    return new Retention(snapshots, null);
  }

  public static Retention keepingFor(Duration age) {
    return new Retention(null, age);
  }

  /** Whether a snapshot may go that has been idle since then, with this many published after it. */
  boolean allowsDeleting(long later, Instant idleSince, Instant now) {
    // With no age at all, a writer's clock that runs ahead must not matter.
    return (keepLast == null || later >= keepLast)
        && (olderThan == null
            || olderThan.isZero()
            || Duration.between(idleSince, now).compareTo(olderThan) >= 0);
  }
}
