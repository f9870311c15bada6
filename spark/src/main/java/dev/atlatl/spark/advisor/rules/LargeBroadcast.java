package dev.atlatl.spark.advisor.rules;

import dev.atlatl.spark.advisor.cost.Units;
import dev.atlatl.spark.advisor.plan.Operator;
import dev.atlatl.spark.advisor.plan.Query;
import dev.atlatl.spark.advisor.plan.Step;
import java.util.Optional;
import java.util.stream.Stream;

/** A broadcast that is over the limit, or that is of the larger side of its join. */
final class LargeBroadcast {
  private static final long MIN_ROWS = 100_000;
  private static final int MIN_ROW_RATIO = 10;
  private static final long ONE_PAGE_BYTES = 80 << 20;

  private LargeBroadcast() {}

  static Stream<Finding> find(Evidence evidence) {
    return evidence.each(
        Operator.BROADCAST,
        (query, broadcast) ->
            broadcast
                .ancestors()
                .findFirst()
                .filter(join -> join.operator().isJoin())
                .flatMap(join -> check(query, broadcast, join, evidence)));
  }

  private static Optional<Finding> check(
      Query query, Step broadcast, Step join, Evidence evidence) {
    int side = join.children().indexOf(broadcast);
    Step other = join.children().get(1 - side);
    boolean wrongSide =
        query.complete()
            && !join.isCutShort()
            && Joins.canBroadcast(join, 1 - side)
            && broadcast.rows() >= Math.max(MIN_ROWS, MIN_ROW_RATIO * other.rows())
            && other.rows() < MIN_ROWS
            && other.feedingShuffle().isEmpty();
    long bytes = bytes(broadcast, evidence);
    if (!wrongSide && bytes <= evidence.thresholds().maxBroadcastBytes()) {
      return Optional.empty();
    }
    String cost =
        "The %s copies %s rows of %s (%s) through the driver into the memory of every executor. "
            .formatted(
                join.label(),
                Units.count(broadcast.rows()),
                Code.sides(join).get(side),
                Units.bytes(bytes));
    String remedy =
        wrongSide
            ? "The other side has only %s rows: broadcast that one."
                .formatted(Units.count(other.rows()))
            : "Remove any broadcast hint, and let the join shuffle.";
    String shuffling = join.is(Operator.LOOP_JOIN) ? "shuffle_replicate_nl" : "merge";
    String fix =
        wrongSide
            ? Code.joinWithHint(join, 1 - side, "broadcast")
            : Code.joinWithHint(join, side, shuffling);
    return Optional.of(Finding.of(Kind.LARGE_BROADCAST, cost + remedy, fix, bytes, query));
  }

  /** The smallest hash table can take a page of 64 MiB and its index, however few its rows. */
  private static long bytes(Step broadcast, Evidence evidence) {
    double rowBytes =
        broadcast.output().stream()
            .mapToDouble(c -> evidence.costs().of(broadcast, c).valueBytes())
            .sum();
    long bytes = broadcast.exchangedBytes();
    return bytes > ONE_PAGE_BYTES
        ? bytes
        : Math.min(bytes, Math.round(rowBytes * broadcast.rows()));
  }
}
