package dev.atlatl.shard;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A valid row on its way into a shard.
 *
 * @param id a {@code Long} or a {@code String}
 * @param stored the values of {@code IndexSchema.stored()}
 */
@SuppressWarnings("ArrayRecordComponent")
public record Row(Object id, float[] vector, List<@Nullable Object> stored)
    implements Serializable {

  /** A well-mixed hash of an id. Stored shards and routers depend on it. */
  public static long hash(Object id) {
    long hash = 0;
    if (id instanceof String text) {
      for (int i = 0; i < text.length(); i++) {
        hash = (hash ^ text.charAt(i)) * 0x100000001B3L + 1;
      }
    } else {
      hash = (Long) id;
    }
    return mix(hash);
  }

  /** The finalizer of SplitMix64 (Steele, Lea and Flood, 2014). */
  public static long mix(long value) {
    long bits = value + 0x9E3779B97F4A7C15L;
    bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
    return bits ^ (bits >>> 31);
  }
}
