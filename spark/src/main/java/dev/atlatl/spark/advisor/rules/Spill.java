package dev.atlatl.spark.advisor.rules;

import dev.atlatl.spark.advisor.cost.Units;
import dev.atlatl.spark.advisor.plan.Counters;
import dev.atlatl.spark.advisor.plan.Query;
import dev.atlatl.spark.advisor.plan.Stage;
import dev.atlatl.spark.advisor.plan.Step;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;

/** A stage whose tasks had more rows than memory, and wrote the rest to disk and read it back. */
final class Spill {
  private Spill() {}

  static Stream<Finding> find(Evidence evidence) {
    return evidence.eachStage(
        (query, stage) ->
            stage.total().spilledBytes() > 0
                ? Optional.of(finding(query, stage))
                : Optional.empty());
  }

  private static Finding finding(Query query, Stage stage) {
    Stage.Task total = stage.total();
    String where =
        query
            .root()
            .tree()
            .filter(step -> stage.updated(step, Counters.SPILLED_BYTES))
            .filter(step -> step.figure(Counters.SPILLED_BYTES) > 0)
            .max(Comparator.comparingLong(step -> step.figure(Counters.SPILLED_BYTES)))
            .map(Step::label)
            .orElse("writing of a shuffle");
    // A task spills when it is at its peak, so the peak is the memory that it can have.
    double overload = 1 + (double) total.spilledRawBytes() / Math.max(1, total.peakMemory());
    long tasks = stage.tasks() * (long) Math.ceil(2 * Math.min(overload, 100));
    String message =
        "The %s in %s spilled %s to disk from %s. About %s smaller tasks would fit in memory."
            .formatted(
                where,
                stage.name(),
                Units.bytes(total.spilledBytes()),
                stage.tasks() == 1 ? "one task" : Units.count(stage.tasks()) + " tasks",
                Units.count(tasks));
    return Finding.of(Kind.SPILL, message, fix(query, stage, tasks), total.spilledBytes(), query);
  }

  private static String fix(Query query, Stage stage, long tasks) {
    List<Step> shuffles = query.shufflesReadBy(stage);
    if (shuffles.isEmpty()) {
      long splitBytes = Math.max(1 << 20, stage.total().inputBytes() / tasks);
      return Code.setting("spark.sql.files.maxPartitionBytes", splitBytes);
    }
    Step shuffle = shuffles.get(0);
    if (shuffle.mode().endsWith("REPARTITION_BY_NUM")) {
      String keys = shuffle.keys().isEmpty() ? "" : ", " + Code.strings(shuffle.keyNames());
      return "%s.repartition(%d%s)".formatted(Code.frame(shuffle), tasks, keys);
    }
    // Without the second setting, adaptive execution merges the new partitions again.
    long partitions =
        Math.max(tasks, NumberUtils.toLong(query.setting(Query.SHUFFLE_PARTITIONS, "200")));
    return Code.setting(Query.SHUFFLE_PARTITIONS, partitions)
        + "\n"
        + Code.partitionSize(Math.max(1, stage.total().shuffleBytes() / tasks));
  }
}
