package dev.atlatl.spark.advisor.rules;

import dev.atlatl.spark.advisor.plan.Column;
import dev.atlatl.spark.advisor.plan.Operator;
import dev.atlatl.spark.advisor.plan.PlanText;
import dev.atlatl.spark.advisor.plan.Step;
import dev.atlatl.spark.advisor.plan.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What becomes of a column after a shuffle.
 *
 * @param uses each expression that reads it, nearest first
 * @param kept whether its values are needed as they are: by the result, or in ways not known
 * @param outerJoin whether it passes an outer join, which can turn it into null
 * @param cache the scan of the cache that it ends in, if no query reads it from there
 */
record Trail(List<Use> uses, boolean kept, boolean outerJoin, Optional<Step> cache) {
  private static final Set<Operator> UNKNOWN = Set.of(Operator.OTHER, Operator.USER_CODE);

  /** An expression of a step, in which the column has this id. */
  record Use(Step step, String expression, long id) {}

  static Trail of(Step shuffle, Column column, Workload workload) {
    List<Use> uses = new ArrayList<>();
    boolean outerJoin = false;
    long id = column.id();
    Step below = shuffle;
    for (Step step : Stream.concat(Stream.of(shuffle), shuffle.ancestors()).toList()) {
      addUses(step, id, uses);
      outerJoin |= step.operator().isJoin() && step.mode().endsWith("Outer");
      if (step.is(Operator.CACHE_SCAN)) {
        long cachedId = id;
        List<String> read = workload.caches().readColumns(step);
        boolean unread =
            workload.finished()
                && below.output().stream()
                    .anyMatch(c -> c.id() == cachedId && !read.contains(c.name()));
        return new Trail(uses, !unread, outerJoin, Optional.of(step).filter(scan -> unread));
      }
      Optional<Long> next = step.passesOn(id);
      if (UNKNOWN.contains(step.operator())
          || (next.isEmpty() && hidesItsUses(step))
          || step.copies(id)) {
        return new Trail(uses, true, outerJoin, Optional.empty());
      }
      if (next.isEmpty()) {
        return new Trail(uses, false, outerJoin, Optional.empty());
      }
      id = next.get();
      below = step;
    }
    return new Trail(uses, true, outerJoin, Optional.empty());
  }

  private static void addUses(Step step, long id, List<Use> uses) {
    if (!(step.isPartialAggregate() && picksOnly(step, id))) {
      Stream.concat(step.keys().stream(), step.expressions().stream())
          .filter(expression -> PlanText.ids(expression).contains(id))
          .forEach(expression -> uses.add(new Use(step, expression, id)));
    }
  }

  /** Whether an aggregate just takes one of the column's values, as dropDuplicates does. */
  private static boolean picksOnly(Step aggregate, long id) {
    return aggregate.passesOn(id).filter(buffer -> buffer != id).isPresent()
        && aggregate.expressions().stream().filter(e -> PlanText.ids(e).contains(id)).count() == 1;
  }

  /** A plan does not show how these read their input: buffers, and a top-N's projection. */
  private static boolean hidesItsUses(Step step) {
    return step.is(Operator.TOP) || (step.is(Operator.AGGREGATE) && !step.isPartialAggregate());
  }
}
