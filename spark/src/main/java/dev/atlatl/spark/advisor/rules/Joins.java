package dev.atlatl.spark.advisor.rules;

import dev.atlatl.spark.advisor.plan.Counters;
import dev.atlatl.spark.advisor.plan.Step;
import java.util.Optional;

/** Facts about joins that several rules need. Side 0 is the left and side 1 the right. */
final class Joins {
  private Joins() {}

  /** Spark cannot broadcast the side whose unmatched rows a join must keep. */
  static boolean canBroadcast(Step join, int side) {
    return join.mode()
        .matches(side == 0 ? "Inner|Cross|RightOuter" : "Inner|Cross|Left\\w+|ExistenceJoin");
  }

  /** The shuffle that Spark added to one side for this join alone. */
  static Optional<Step> shuffleOf(Step join, int side) {
    return join.children()
        .get(side)
        .feedingShuffle()
        .filter(shuffle -> shuffle.ran() && !shuffle.isRepartition() && !shuffle.isShared());
  }

  static long rawBytes(Step exchange) {
    return exchange.figure(Counters.RAW_BYTES);
  }
}
