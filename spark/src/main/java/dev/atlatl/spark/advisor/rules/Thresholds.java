package dev.atlatl.spark.advisor.rules;

import dev.atlatl.ConfigValidationException;
import java.util.function.Function;
import org.apache.spark.network.util.JavaUtils;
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
        min == null ? DEFAULT.minBytes : parseSize(MIN_BYTES, min),
        max == null ? DEFAULT.maxBroadcastBytes : parseSize(MAX_BROADCAST_BYTES, max));
  }

  /** Parses a size as Spark does, where 1k, 1kb and 1KiB are all 1,024 bytes. */
  public static long parseSize(String setting, String size) {
    try {
      return JavaUtils.byteStringAsBytes(size.replaceFirst("(?i) ?([kmgtp])i?b$", "$1"));
    } catch (IllegalArgumentException e) {
      throw new ConfigValidationException(
          setting
              + " is '"
              + size
              + "', which is no size. Give a whole number such as 500m or 2g.");
    }
  }

  /** Rows of this size still fit the limit once they are in a hash table. */
  long smallSideBytes() {
    return maxBroadcastBytes / 4;
  }
}
