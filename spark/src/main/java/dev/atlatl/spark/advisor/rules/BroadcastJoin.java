package dev.atlatl.spark.advisor.rules;

import dev.atlatl.spark.advisor.cost.Units;
import dev.atlatl.spark.advisor.plan.Operator;
import dev.atlatl.spark.advisor.plan.Query;
import dev.atlatl.spark.advisor.plan.Step;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A join that shuffles a large side to meet a small one. That includes a join that adaptive
 * execution turned into a broadcast only after the large side was written.
 */
final class BroadcastJoin {
  private static final int MIN_SIZE_RATIO = 4;
  private static final long UNKNOWN_BYTES = Long.MAX_VALUE / MIN_SIZE_RATIO;

  private BroadcastJoin() {}

  static Stream<Finding> find(Evidence evidence) {
    return Stream.of(Operator.SHUFFLE_JOIN, Operator.BROADCAST_JOIN)
        .flatMap(joins -> evidence.each(joins, (query, join) -> check(query, join, evidence)));
  }

  private static Optional<Finding> check(Query query, Step join, Evidence evidence) {
    if (!query.complete() || isShuffleNeededAnyway(join)) {
      return Optional.empty();
    }
    return Stream.of(1, 0)
        .filter(side -> isSmall(join, side, evidence))
        .findFirst()
        .map(
            side -> {
              Step large = Joins.shuffleOf(join, 1 - side).orElseThrow();
              List<String> names = Code.sides(join);
              String message =
                  "The %s shuffles %s of %s to meet only %s rows (%s) of %s. Broadcast the small side, and the large one stays where it is."
                      .formatted(
                          large.label(),
                          Units.bytes(large.exchangedBytes()),
                          names.get(1 - side),
                          Units.count(rows(join.children().get(side))),
                          Units.bytes(rawBytes(join.children().get(side))),
                          names.get(side));
              String fix = Code.joinWithHint(join, side, "broadcast");
              return Finding.of(Kind.BROADCAST_JOIN, message, fix, large.exchangedBytes(), query);
            });
  }

  /** Whether this side is small, and the other one is large and shuffled. */
  static boolean isSmall(Step join, int side, Evidence evidence) {
    long bytes = rawBytes(join.children().get(side));
    return Joins.canBroadcast(join, side)
        && bytes <= evidence.thresholds().smallSideBytes()
        && Joins.shuffleOf(join, 1 - side)
            .filter(large -> Joins.rawBytes(large) >= MIN_SIZE_RATIO * bytes)
            .isPresent();
  }

  private static long rows(Step side) {
    return side.feedingShuffle().map(Step::exchangedRows).orElse(side.rows());
  }

  /** The size of a side, with rows as wide as those of the shuffle that they came through. */
  private static long rawBytes(Step side) {
    List<Step> shuffles =
        side.tree()
            .map(step -> step.original().orElse(step))
            .filter(step -> step.is(Operator.SHUFFLE))
            .toList();
    boolean joined =
        side.feedingShuffle().isEmpty() && side.tree().anyMatch(step -> step.operator().isJoin());
    if (shuffles.isEmpty() || (joined && !side.is(Operator.BROADCAST))) {
      return UNKNOWN_BYTES;
    }
    Step nearest = shuffles.get(0);
    return Math.round(
        (double) Joins.rawBytes(nearest) / Math.max(1, nearest.exchangedRows()) * rows(side));
  }

  /** A window or join that relies on this join's partitions would then shuffle the rows itself. */
  private static boolean isShuffleNeededAnyway(Step join) {
    return join.ancestors()
        .takeWhile(step -> !step.operator().isExchange() && !step.is(Operator.AGGREGATE))
        .anyMatch(
            step ->
                step.is(Operator.WINDOW)
                    || step.is(Operator.SHUFFLE_JOIN)
                    || step.name().contains("Group"));
  }
}
