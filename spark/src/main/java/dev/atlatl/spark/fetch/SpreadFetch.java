package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.catalyst.Catalyst.list;
import static dev.atlatl.spark.catalyst.Catalyst.seq;

import dev.atlatl.spark.catalyst.Catalyst;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.physical.UnspecifiedDistribution$;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.ValidateRequirements;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;
import scala.math.BigInt;

/**
 * Adaptive execution sees a shuffle of a few bytes a row and gives it all to one task. This splits
 * such a stage again, by the bytes that it will fetch.
 */
public final class SpreadFetch extends Rule<SparkPlan> {
  private final SparkSession spark;

  public SpreadFetch(SparkSession spark) {
    this.spark = spark;
  }

  @Override
  public SparkPlan apply(SparkPlan stage) {
    double bytes =
        Catalyst.nodes(stage)
            .mapToDouble(
                node -> node instanceof LateFetchExec fetch ? rows(fetch) * fetch.rowBytes() : 0)
            .sum();
    if (bytes == 0) {
      return stage;
    }
    int tasks = tasksFor(bytes);
    // Every read of the stage is cut alike, so that the sides of a join still line up.
    boolean tooFew =
        Catalyst.nodes(stage)
            .allMatch(node -> !(node instanceof AQEShuffleReadExec read) || canSpread(read, tasks));
    if (!tooFew) {
      return stage;
    }
    SparkPlan spread = spread(stage, tasks);
    return ValidateRequirements.validate(spread, UnspecifiedDistribution$.MODULE$) ? spread : stage;
  }

  /** The rows of the largest shuffle that feeds a node. */
  private static double rows(SparkPlan node) {
    if (node instanceof ShuffleQueryStageExec shuffle) {
      Option<BigInt> rows = shuffle.getRuntimeStatistics().rowCount();
      return rows.isDefined() ? rows.get().toDouble() : 0;
    }
    return node instanceof TakeOrderedAndProjectExec
        ? 0
        : list(node.children()).stream().mapToDouble(SpreadFetch::rows).max().orElse(0);
  }

  private int tasksFor(double bytes) {
    double largest = (Long) conf().getConf(SQLConf.ADVISORY_PARTITION_SIZE_IN_BYTES());
    double smallest = (Long) conf().getConf(SQLConf.COALESCE_PARTITIONS_MIN_PARTITION_SIZE());
    double cores = spark.sparkContext().defaultParallelism();
    return (int) Math.ceil(Math.max(bytes / largest, Math.min(cores, bytes / smallest)));
  }

  private static boolean canSpread(AQEShuffleReadExec read, int tasks) {
    return !read.hasSkewedPartition()
        && read.partitionSpecs().size() < tasks
        && read.child() instanceof ShuffleQueryStageExec shuffle
        && shuffle.mapStats().isDefined();
  }

  private static SparkPlan spread(SparkPlan node, int tasks) {
    if (!(node instanceof AQEShuffleReadExec read)) {
      return node.withNewChildren(
          seq(list(node.children()).stream().map(c -> spread(c, tasks)).toList()));
    }
    long[] sizes = ((ShuffleQueryStageExec) read.child()).mapStats().get().bytesByPartitionId();
    int ranges = Math.min(tasks, sizes.length);
    List<ShufflePartitionSpec> specs = new ArrayList<>();
    for (long range = 0; range < ranges; range++) {
      int start = (int) (range * sizes.length / ranges);
      int end = (int) ((range + 1) * sizes.length / ranges);
      specs.add(CoalescedPartitionSpec.apply(start, end, Arrays.stream(sizes, start, end).sum()));
    }
    return read.makeCopy(new Object[] {read.child(), seq(specs)});
  }
}
