package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.catalyst.Catalyst.list;
import static dev.atlatl.spark.catalyst.Catalyst.seq;

import dev.atlatl.spark.catalyst.Catalyst;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;

/** Spark computes a top-N query's columns between the sort and the limit, where no fetch fits. */
final class TopN {
  private TopN() {}

  static boolean isLimit(LogicalPlan node) {
    return node instanceof GlobalLimit || node instanceof LocalLimit || node instanceof Offset;
  }

  /** Whether a node is a global sort, or limits on one. */
  static boolean isSorted(LogicalPlan node) {
    return isLimit(node)
        ? isSorted(node.children().head())
        : node instanceof Sort sort && sort.global();
  }

  /** Moves computations on Lance columns above the limit, unless the sort needs them. */
  static LogicalPlan liftProjections(LogicalPlan plan) {
    List<Expression> heavy =
        ScanSite.in(plan).stream()
            .flatMap(site -> site.columns().stream())
            .filter(LateFetchRule::canBeHeavy)
            .map(Expression.class::cast)
            .toList();
    return lift(plan, AttributeSet.apply(seq(heavy)));
  }

  private static LogicalPlan lift(LogicalPlan plan, AttributeSet heavy) {
    List<LogicalPlan> children = list(plan.children()).stream().map(c -> lift(c, heavy)).toList();
    return isLimit(plan)
        ? limit(plan, children.get(0), heavy)
        : plan.withNewChildren(seq(children));
  }

  /** The limit over this input, below the input's projections. */
  private static LogicalPlan limit(LogicalPlan limit, LogicalPlan input, AttributeSet heavy) {
    if (input instanceof Project project && isLiftable(project)) {
      return Catalyst.withChild(project, 0, limit(limit, project.child(), heavy));
    }
    if (input instanceof Sort sort && sort.global() && sort.child() instanceof Project project) {
      Set<NamedExpression> before = new LinkedHashSet<>();
      List<NamedExpression> after = new ArrayList<>();
      for (NamedExpression result : Catalyst.results(project)) {
        if (result instanceof Alias alias
            && alias.deterministic()
            && !sort.references().contains(alias)
            && !alias.references().intersect(heavy).isEmpty()) {
          before.addAll(list(alias.references().toSeq()));
          after.add(alias);
        } else {
          before.add(result);
          after.add(result.toAttribute());
        }
      }
      if (after.stream().anyMatch(Alias.class::isInstance)) {
        LogicalPlan sorted =
            Catalyst.withChild(sort, 0, Catalyst.withResults(project, List.copyOf(before)));
        return Catalyst.project(after, Catalyst.withChild(limit, 0, sorted));
      }
    }
    return Catalyst.withChild(limit, 0, input);
  }

  private static boolean isLiftable(LogicalPlan node) {
    return node instanceof Project project
        ? list(project.expressions()).stream().allMatch(Expression::deterministic)
            && isLiftable(project.child())
        : isSorted(node);
  }
}
