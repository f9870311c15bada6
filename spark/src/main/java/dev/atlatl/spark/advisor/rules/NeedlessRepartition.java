package dev.atlatl.spark.advisor.rules;

import dev.atlatl.spark.advisor.cost.Units;
import dev.atlatl.spark.advisor.plan.Operator;
import dev.atlatl.spark.advisor.plan.Query;
import dev.atlatl.spark.advisor.plan.Step;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A repartition that the next shuffle undoes, or that keeps a groupBy from combining rows first.
 */
final class NeedlessRepartition {
  private static final int MIN_ROWS_PER_GROUP = 10;

  private NeedlessRepartition() {}

  static Stream<Finding> find(Evidence evidence) {
    return evidence.each(Operator.SHUFFLE, NeedlessRepartition::check);
  }

  private static Optional<Finding> check(Query query, Step shuffle) {
    if (!shuffle.isRepartition() || shuffle.isShared()) {
      return Optional.empty();
    }
    String frame = Code.frame(shuffle);
    return shuffle
        .next(NeedlessRepartition::isLight)
        .flatMap(next -> reason(query, shuffle, next))
        .map(
            reason ->
                Finding.of(
                    Kind.NEEDLESS_REPARTITION,
                    "The %s of %s shuffles %s, %s. Remove it."
                        .formatted(
                            shuffle.label(), frame, Units.bytes(shuffle.exchangedBytes()), reason),
                    "result = %s  # was: %s.%s(%s)"
                        .formatted(
                            frame,
                            frame,
                            shuffle.operation(),
                            shuffle.keys().isEmpty() ? "n" : Code.strings(shuffle.keyNames())),
                    shuffle.exchangedBytes(),
                    query));
  }

  private static Optional<String> reason(Query query, Step shuffle, Step next) {
    if (next.operator().isExchange()) {
      return Optional.of("and the " + next.label() + " then moves the rows again");
    }
    boolean combines =
        next.is(Operator.AGGREGATE)
            && query.complete()
            && !next.isCutShort()
            && next.expressions().stream()
                .noneMatch(function -> function.matches("(?s)(collect_|percentile\\(|median).*"))
            && next.rows() * MIN_ROWS_PER_GROUP <= shuffle.rows();
    return Optional.of("although the " + next.label() + " could combine rows before they move")
        .filter(reason -> combines);
  }

  /** Work that gains nothing from being spread. A UDF or a regular expression may be the point. */
  private static boolean isLight(Step step) {
    return switch (step.operator()) {
      case PROJECT, FILTER ->
          step.expressions().stream()
              .noneMatch(
                  e ->
                      e.matches(
                          "(?is).*(udf|regexp|rlike|json|xml|invoke|apply|partition_id|increasing_id).*"));
      case AGGREGATE -> step.isPartialAggregate();
      case UNION, BROADCAST_JOIN -> true;
      default -> step.isPreparation();
    };
  }
}
