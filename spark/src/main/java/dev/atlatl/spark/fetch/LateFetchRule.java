package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.catalyst.Catalyst.list;
import static dev.atlatl.spark.catalyst.Catalyst.seq;

import dev.atlatl.spark.catalyst.Catalyst;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Subquery;
import org.apache.spark.sql.catalyst.rules.Rule;

/** Defers the heavy columns of Lance scans, one group after another, until none is left. */
public final class LateFetchRule extends Rule<LogicalPlan> {
  private static final LateFetchRule INSTANCE = new LateFetchRule();

  private LateFetchRule() {}

  /**
   * A rule that changes no plan, but makes this one a session's last optimization. Spark's
   * extension points all come before it prunes a scan's columns and turns subqueries into joins.
   */
  public static Rule<LogicalPlan> installer(SparkSession spark) {
    return new Rule<>() {
      @Override
      public LogicalPlan apply(LogicalPlan plan) {
        ExperimentalMethods extra = spark.experimental();
        synchronized (extra) {
          if (!extra.extraOptimizations().contains(INSTANCE)) {
            List<Rule<LogicalPlan>> rules = new ArrayList<>(list(extra.extraOptimizations()));
            rules.add(INSTANCE);
            extra.extraOptimizations_$eq(seq(rules));
          }
        }
        return plan;
      }
    };
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    // A subquery is rewritten further, and a stream would keep addresses in its state.
    if (plan instanceof Subquery
        || ScanSite.in(plan).isEmpty()
        || Catalyst.nodes(plan).anyMatch(node -> node.isStreaming())) {
      return plan;
    }
    Mode mode = Mode.of(conf());
    LogicalPlan result = plan;
    Optional<Deferral> next = find(TopN.liftProjections(plan), mode);
    for (; next.isPresent(); next = find(result, mode)) {
      result = next.get().apply();
    }
    return result;
  }

  private static Optional<Deferral> find(LogicalPlan plan, Mode mode) {
    return ScanSite.in(plan).stream()
        .filter(site -> mode != Mode.OFF)
        .flatMap(site -> find(site, mode).stream())
        .findFirst();
  }

  /** The first column worth deferring, and the others that can share its fetch. */
  private static Optional<Deferral> find(ScanSite site, Mode mode) {
    CostModel costs = new CostModel(site);
    Deferral found = null;
    for (Attribute column : site.columns().stream().filter(LateFetchRule::canBeHeavy).toList()) {
      ColumnPath path = ColumnPath.trace(site, column);
      OptionalInt level = mode == Mode.ALWAYS ? CostModel.lastLevel(path) : costs.bestLevel(path);
      if (level.isPresent() && found == null) {
        found = new Deferral(site, level.getAsInt(), new ArrayList<>(List.of(path)));
      } else if (level.isPresent() && found != null && found.canShare(path, level.getAsInt())) {
        found.paths().add(path);
      }
    }
    return Optional.ofNullable(found);
  }

  static boolean canBeHeavy(Attribute column) {
    return !UnsafeRow.isMutable(column.dataType());
  }
}
