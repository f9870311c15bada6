package dev.atlatl.spark.advisor.rules;

import dev.atlatl.spark.advisor.cost.Units;
import dev.atlatl.spark.advisor.plan.Column;
import dev.atlatl.spark.advisor.plan.Operator;
import dev.atlatl.spark.advisor.plan.PlanText;
import dev.atlatl.spark.advisor.plan.Query;
import dev.atlatl.spark.advisor.plan.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A filter that drops most rows after they were shuffled. Spark moves filters down itself, but not
 * those that it cannot prove deterministic, and not into a cache.
 */
final class NarrowRows {
  private static final double MIN_DROPPED = 0.5;

  private NarrowRows() {}

  static Stream<Finding> find(Evidence evidence) {
    return evidence.each(Operator.FILTER, (query, filter) -> check(query, filter, evidence));
  }

  private static Optional<Finding> check(Query query, Step filter, Evidence evidence) {
    Step input = filter.children().get(0);
    List<String> terms = filter.expressions().stream().filter(t -> !Shape.isInferred(t)).toList();
    double dropped = 1 - (double) filter.rows() / Math.max(1, input.rows());
    if (!query.complete()
        || filter.isCutShort()
        || terms.isEmpty()
        || input.rows() == 0
        || dropped < MIN_DROPPED) {
      return Optional.empty();
    }
    List<Step> shuffles = new ArrayList<>();
    addShuffles(
        input, terms.stream().flatMap(t -> PlanText.ids(t).stream()).toList(), evidence, shuffles);
    if (shuffles.isEmpty()) {
      return Optional.empty();
    }
    Step first = shuffles.get(shuffles.size() - 1);
    long bytes = shuffles.stream().mapToLong(Step::exchangedBytes).sum();
    String condition = String.join(" AND ", terms.stream().map(Code::sql).toList());
    String message =
        "The filter %s drops %s of the rows, after %s was shuffled for the %s. If it depends on nothing but the row, filter first."
            .formatted(condition, Units.percent(dropped), Units.bytes(bytes), first.label());
    String fix =
        "%s.filter(%s)  # before the %s"
            .formatted(Code.frame(first), Code.string(condition), first.operation());
    return Optional.of(
        Finding.of(Kind.NARROW_ROWS, message, fix, Math.round(dropped * bytes), query));
  }

  /** Follows the filter's columns down for as long as filtering there gives the same rows. */
  private static void addShuffles(
      Step step, List<Long> ids, Evidence evidence, List<Step> shuffles) {
    if (step.isShared() || !letsFiltersPass(step, evidence)) {
      return;
    }
    if (step.is(Operator.SHUFFLE)) {
      shuffles.add(step);
    }
    List<Long> inputIds = step.is(Operator.PYTHON_UDF) ? udfInputs(step, ids) : ids;
    for (Step child : step.children()) {
      if (child.output().stream().map(Column::id).toList().containsAll(inputIds)) {
        addShuffles(child, inputIds, evidence, shuffles);
      }
    }
  }

  /** A filter by a Python function reads the function's result, and so its arguments. */
  private static List<Long> udfInputs(Step udf, List<Long> ids) {
    return Stream.concat(
            ids.stream(), udf.expressions().stream().flatMap(e -> PlanText.ids(e).stream()))
        .filter(id -> udf.children().get(0).passesOn(id).isPresent())
        .toList();
  }

  private static boolean letsFiltersPass(Step step, Evidence evidence) {
    return switch (step.operator()) {
      case SHUFFLE, SORT, PROJECT, FILTER, COALESCE, PYTHON_UDF -> true;
      case SHUFFLE_JOIN, BROADCAST_JOIN -> step.mode().equals("Inner");
      case CACHE_SCAN ->
          evidence.workload().finished() && evidence.workload().caches().reads(step) == 1;
      default -> false;
    };
  }
}
