package dev.atlatl.spark.build;

import dev.atlatl.ShardAssignmentException;
import dev.atlatl.routing.Router;
import dev.atlatl.spark.build.RowReader.Keyed;
import java.io.Serializable;
import java.util.SplittableRandom;
import java.util.function.Function;

/** A written row that the stored router must send to the same shard. */
record Witness(int shard, Keyed row) implements Serializable {
  /** About how many rows of a build are witnesses. */
  static final int PER_BUILD = 2000;

  private static final int NUDGES = 256;
  private static final float NUDGE = 1e-4f;

  void check(Router stored, Function<Object, String> names) {
    long found = stored.shardOf(row.id(), row.vector(), row.keys());
    if (found != shard && !isOnItsShardsBorder(stored)) {
      throw new ShardAssignmentException(
          "%s was written to shard %s, but readers would look in shard %s, so nothing was published. Check that the driver and all executors run one version of Atlatl."
              .formatted(names.apply(row.id()), shard, found));
    }
  }

  /**
   * Processors round sums differently, so a vector on the border between two shards may fall on
   * either side. Searches look on both.
   */
  private boolean isOnItsShardsBorder(Router stored) {
    SplittableRandom random = new SplittableRandom(0);
    float[] nudged = new float[row.vector().length];
    for (int attempt = 0; attempt < NUDGES; attempt++) {
      for (int i = 0; i < nudged.length; i++) {
        nudged[i] = row.vector()[i] * (1 + random.nextFloat(-NUDGE, NUDGE));
      }
      if (stored.shardOf(row.id(), nudged, row.keys()) == shard) {
        return true;
      }
    }
    return false;
  }
}
