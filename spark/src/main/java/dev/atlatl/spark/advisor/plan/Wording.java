package dev.atlatl.spark.advisor.plan;

import java.util.List;

/** Names physical operators by the DataFrame calls that they come from. */
public final class Wording {
  private Wording() {}

  /** Such as "join on id". */
  public static String label(String operation, List<String> keys) {
    return keys.isEmpty() ? operation : operation + " on " + String.join(", ", keys);
  }

  static String operation(Step step) {
    return switch (step.operator()) {
      case SHUFFLE, BROADCAST -> cause(step);
      case SHUFFLE_JOIN, LOOP_JOIN -> "join";
      case BROADCAST_JOIN -> "broadcast join";
      case AGGREGATE -> step.keys().isEmpty() ? "agg" : "groupBy";
      case WINDOW, WINDOW_LIMIT -> "window";
      case SORT -> step.mode().isEmpty() ? "sort" : "orderBy";
      case TOP -> "orderBy and limit";
      case LIMIT -> "limit";
      case PROJECT -> "select";
      case FILTER -> "filter";
      case UNION -> "union";
      case COALESCE -> "coalesce";
      case WRITE -> "write";
      case SCAN, CACHE_SCAN -> step.source().label();
      case REUSED -> "reused exchange";
      case LATE_FETCH -> "late fetch";
      case GENERATE, PYTHON_UDF, USER_CODE, OTHER -> step.name();
    };
  }

  private static String cause(Step exchange) {
    if (exchange.isRepartition()) {
      return exchange.mode().contains("REBALANCE") ? "rebalance" : "repartition";
    }
    if (exchange.isRangeShuffle()) {
      return "orderBy";
    }
    if (exchange.children().get(0).is(Operator.LIMIT) && exchange.mode().startsWith("Single")) {
      return "limit";
    }
    return exchange
        .next(step -> step.isPreparation() || step.operator().isExchange())
        .map(step -> step.operator().isJoin() ? "join" : step.operation())
        .orElse("subquery");
  }
}
