package dev.atlatl.spark.advisor.rules;

import dev.atlatl.storage.Sizes;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The sizes from which advice is given.
 *
 * @param minBytes a finding with less at stake is left out
 * @param maxBroadcastBytes a broadcast that takes more memory is too large
 */
public record Thresholds(long minBytes, long maxBroadcastBytes) {
  public static final Thresholds DEFAULT = new Thresholds(1 << 20, 256 << 20);
  public static final String MIN_BYTES = "spark.atlatl.advisor.minBytes";
  public static final String MAX_BROADCAST_BYTES = "spark.atlatl.advisor.maxBroadcastBytes";

  /** Reads the two settings. The lookup gives null for one that is not set. */
  public static Thresholds from(Function<String, @Nullable String> settings) {
    String min = settings.apply(MIN_BYTES);
    String max = settings.apply(MAX_BROADCAST_BYTES);
    return new Thresholds(
        min == null ? DEFAULT.minBytes : Sizes.parse(MIN_BYTES, min),
        max == null ? DEFAULT.maxBroadcastBytes : Sizes.parse(MAX_BROADCAST_BYTES, max));
  }

  /** Rows of this size still fit the limit once they are in a hash table. */
  long smallSideBytes() {
    return maxBroadcastBytes / 4;
  }
}
