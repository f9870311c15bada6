package dev.atlatl.spark.advisor.rules;

import dev.atlatl.spark.advisor.cost.Units;
import dev.atlatl.spark.advisor.plan.Operator;
import dev.atlatl.spark.advisor.plan.Query;
import dev.atlatl.spark.advisor.plan.Stage;
import dev.atlatl.spark.advisor.plan.Step;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A stage in which one task reads far more of a shuffle than the others, and holds them up. */
final class Skew {
  private static final int MIN_RATIO = 4;

  /** Up to here, one task for all rows is what adaptive execution would choose too. */
  private static final long MAX_SINGLE_TASK_BYTES = 128 << 20;

  /** From here on, adaptive execution splits a join's partition by default. */
  private static final long SPLIT_BY_DEFAULT_BYTES = 256 << 20;

  private Skew() {}

  static Stream<Finding> find(Evidence evidence) {
    return evidence.eachStage((query, stage) -> check(query, stage, evidence));
  }

  private static Optional<Finding> check(Query query, Stage stage, Evidence evidence) {
    Stage.Task hot = stage.hottest();
    int others = Math.max(1, stage.readers() - 1);
    long usualBytes = (stage.total().shuffleBytes() - hot.shuffleBytes()) / others;
    long usualRows = (stage.total().shuffleRows() - hot.shuffleRows()) / others;
    boolean skewed =
        stage.readers() > 1
            ? hot.shuffleBytes() >= MIN_RATIO * usualBytes
                || hot.shuffleRows() >= MIN_RATIO * usualRows
            : query.complete() && hot.shuffleBytes() > MAX_SINGLE_TASK_BYTES;
    if (!skewed) {
      return Optional.empty();
    }
    Step shuffle =
        query.shufflesReadBy(stage).stream()
            .max(Comparator.comparingLong(stage::hottestRowsFrom))
            .orElse(null);
    if (shuffle == null || isReadLocally(shuffle) || willBeSplit(query, shuffle, hot, evidence)) {
      return Optional.empty();
    }
    String message =
        "Partition %d of %s reads %s (%s rows) of the shuffle for the %s, and %s. %s"
            .formatted(
                hot.partition(),
                stage.name(),
                Units.bytes(hot.shuffleBytes()),
                Units.count(hot.shuffleRows()),
                shuffle.label(),
                stage.readers() > 1
                    ? "the others " + Units.bytes(usualBytes) + " on average"
                    : "the others nothing",
                stage.hotKey().isEmpty() ? "" : "Its commonest key is " + stage.hotKey() + ". ");
    Remedy remedy = remedy(shuffle, hot);
    long millis = Math.max(0, hot.millis() - (stage.total().millis() - hot.millis()) / others);
    return Optional.of(
        new Finding(
            Kind.SKEW,
            message + remedy.text(),
            remedy.fix(),
            hot.shuffleBytes() - usualBytes,
            millis,
            List.of(query.id())));
  }

  /** After a late switch to a broadcast, tasks read whole map outputs, whatever the keys. */
  private static boolean isReadLocally(Step shuffle) {
    return !shuffle.isRepartition()
        && shuffle
            .next(step -> step.isPreparation() || step.is(Operator.BROADCAST))
            .filter(step -> step.is(Operator.BROADCAST_JOIN))
            .isPresent();
  }

  private static boolean willBeSplit(Query query, Step shuffle, Stage.Task hot, Evidence evidence) {
    return !evidence.workload().measured()
        && splittableJoin(shuffle)
        && hot.shuffleBytes() > SPLIT_BY_DEFAULT_BYTES
        && Boolean.parseBoolean(query.setting(Query.ADAPTIVE, "true"));
  }

  /** Spark splits a side's partition by giving each piece a copy of the other side's. */
  private static boolean splittableJoin(Step shuffle) {
    return !shuffle.isRepartition()
        && shuffle
            .next(Step::isPreparation)
            .filter(join -> join.is(Operator.SHUFFLE_JOIN))
            .filter(
                join ->
                    Joins.canBroadcast(
                        join, join.children().get(0).tree().anyMatch(shuffle::equals) ? 1 : 0))
            .isPresent();
  }

  private static Remedy remedy(Step shuffle, Stage.Task hot) {
    String frame = Code.frame(shuffle);
    String keys = Code.strings(shuffle.keyNames());
    long pieceBytes = Math.min(64 << 20, Math.max(1, hot.shuffleBytes() / 8));
    String pieces = Code.partitionSize(pieceBytes);
    if (splittableJoin(shuffle)) {
      return new Remedy(
          "Let adaptive execution split it.",
          String.join(
              "\n",
              Code.setting(Query.ADAPTIVE, true),
              Code.setting("spark.sql.adaptive.forceOptimizeSkewedJoin", true),
              Code.setting("spark.sql.adaptive.skewJoin.skewedPartitionFactor", 2),
              Code.setting(
                  "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", pieceBytes),
              pieces));
    }
    if (shuffle.isRepartition()) {
      return new Remedy(
          "If a key may span several tasks, rebalance instead, which splits it.",
          pieces
              + "\n%s.hint(\"rebalance\"%s)".formatted(frame, keys.isEmpty() ? "" : ", " + keys));
    }
    if (shuffle.operation().equals("orderBy")) {
      return new Remedy(
          "Break the ties with a column of many values, so that Spark can cut between them.",
          "%s.orderBy(%s, unique_column)".formatted(frame, keys));
    }
    if (keys.isEmpty()) {
      return new Remedy(
          "With no key, all rows meet in one task. Give the "
              + shuffle.operation()
              + " one, if its meaning allows.",
          shuffle.operation().equals("window")
              ? "Window.partitionBy(key).orderBy(...)"
              : frame + ".groupBy(key)");
    }
    return new Remedy(
        "All rows of one key must meet in one task. Find that key; it is often null or a placeholder, whose rows can bypass the "
            + shuffle.operation()
            + ".",
        "%s.groupBy(%s).count().orderBy(desc(\"count\")).show(5)".formatted(frame, keys));
  }
}
