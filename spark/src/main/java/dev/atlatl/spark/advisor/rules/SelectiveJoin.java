package dev.atlatl.spark.advisor.rules;

import dev.atlatl.spark.advisor.cost.Units;
import dev.atlatl.spark.advisor.plan.Operator;
import dev.atlatl.spark.advisor.plan.PlanText;
import dev.atlatl.spark.advisor.plan.Query;
import dev.atlatl.spark.advisor.plan.Step;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A join that keeps few rows of a side. The other side is too large to broadcast, but not its keys.
 */
final class SelectiveJoin {
  private static final double MAX_KEPT = 0.2;
  private static final int KEY_BYTES = 32;

  private SelectiveJoin() {}

  static Stream<Finding> find(Evidence evidence) {
    return evidence.each(
        Operator.SHUFFLE_JOIN,
        (query, join) -> check(query, join, 0, evidence).or(() -> check(query, join, 1, evidence)));
  }

  private static Optional<Finding> check(Query query, Step join, int side, Evidence evidence) {
    Optional<Step> shuffle = Joins.shuffleOf(join, side);
    Optional<Step> other = Joins.shuffleOf(join, 1 - side);
    if (!query.complete()
        || join.isCutShort()
        || !join.mode().equals("Inner")
        || !join.expressions().isEmpty()
        || shuffle.isEmpty()
        || other.isEmpty()
        || BroadcastJoin.isSmall(join, 0, evidence)
        || BroadcastJoin.isSmall(join, 1, evidence)) {
      return Optional.empty();
    }
    double kept = (double) join.rows() / Math.max(1, shuffle.get().rows());
    long bytes = Math.round((1 - kept) * shuffle.get().exchangedBytes());
    long keyBytes = KEY_BYTES * other.get().exchangedRows();
    // The fix reads the other side's keys once more, which must cost less than it saves.
    if (kept > MAX_KEPT || keyBytes > Math.min(evidence.thresholds().smallSideBytes(), bytes / 2)) {
      return Optional.empty();
    }
    String name = Code.sides(join).get(side);
    String otherName = Code.sides(join).get(1 - side);
    String message =
        "The %s keeps at most %s of the %s rows of %s, but shuffles all %s. Drop the others first, by a broadcast of the keys of %s."
            .formatted(
                join.label(),
                Units.percent(kept),
                Units.count(shuffle.get().exchangedRows()),
                name,
                Units.bytes(shuffle.get().exchangedBytes()),
                otherName);
    List<String> keys = Code.keysOfSide(join, 1 - side).stream().map(PlanText::plain).toList();
    String fix =
        "%s = %s.join(%s.select(%s).hint(\"broadcast\"), %s, \"left_semi\")"
            .formatted(name, name, otherName, Code.strings(keys), Code.joinCondition(join));
    return Optional.of(Finding.of(Kind.SELECTIVE_JOIN, message, fix, bytes, query));
  }
}
