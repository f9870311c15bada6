package dev.atlatl.spark.build;

import dev.atlatl.ShardAssignmentException;
import dev.atlatl.routing.Router;
import dev.atlatl.spark.build.RowReader.Keyed;
import java.io.Serializable;
import java.util.List;
import java.util.function.Function;

/** A written row that the stored router must send to the same shard. */
record Witness(int shard, Keyed row) implements Serializable {
  /** About how many rows of a build are witnesses. */
  static final int PER_BUILD = 2000;

  /**
   * Processors and kernels round sums differently, so a vector on the border between two shards may
   * fall on either side. Searches look on both.
   */
  private static final int ROWS_PER_BORDER_CASE = 1000;

  static void check(
      List<Witness> witnesses, Router stored, boolean byVector, Function<Object, String> names) {
    List<Witness> strays = witnesses.stream().filter(w -> w.shardBy(stored) != w.shard).toList();
    if (strays.size() > (byVector ? 1 + witnesses.size() / ROWS_PER_BORDER_CASE : 0)) {
      Witness first = strays.get(0);
      throw new ShardAssignmentException(
          names.apply(first.row.id())
              + " was written to shard "
              + first.shard
              + ", but readers would look in shard "
              + first.shardBy(stored)
              + ", so nothing was published. Check that the driver and all executors run one version of Atlatl.");
    }
  }

  private long shardBy(Router router) {
    return router.shardOf(row.id(), row.vector(), row.keys());
  }
}
