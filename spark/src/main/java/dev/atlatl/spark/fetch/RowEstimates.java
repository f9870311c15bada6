package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.catalyst.Catalyst.list;

import dev.atlatl.spark.catalyst.Catalyst;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LeafNode;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sample;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;
import org.apache.spark.sql.execution.datasources.LogicalRelation;

/**
 * Guesses how many rows each level above a scan returns. Spark's own statistics ignore filters and
 * multiply the sides of a join, unless tables are analyzed.
 */
final class RowEstimates {
  /** The share of rows that pass a filter, join or grouping about which nothing is known. */
  private static final double UNKNOWN_SHARE = 0.5;

  /** Of files, Spark knows only the bytes, and a row takes far fewer there than in memory. */
  private static final double FILE_COMPRESSION = 4;

  private final ScanSite site;
  private final List<Double> rows = new ArrayList<>();

  RowEstimates(ScanSite site) {
    this.site = site;
    rows.add((double) site.scan().rows());
  }

  /** A rough count for any plan. */
  static double of(LogicalPlan plan) {
    if (plan instanceof LeafNode) {
      Statistics stats = plan.stats();
      double compression = plan instanceof LogicalRelation ? FILE_COMPRESSION : 1;
      return stats.rowCount().isDefined()
          ? stats.rowCount().get().toDouble()
          : compression * stats.sizeInBytes().toDouble() / Math.max(1, plan.schema().defaultSize());
    }
    var children = list(plan.children()).stream().mapToDouble(RowEstimates::of);
    double input = plan instanceof Join ? children.max().orElse(0) : children.sum();
    return capped(plan, plan instanceof Filter filter ? input * share(filter, Set.of()) : input);
  }

  private static double capped(LogicalPlan node, double rows) {
    return node.maxRows().isDefined()
        ? Math.min(rows, ((Long) node.maxRows().get()).doubleValue())
        : rows;
  }

  double at(int level) {
    while (rows.size() <= level) {
      ScanSite.Parent parent = site.parents().get(rows.size() - 1);
      rows.add(capped(parent.node(), after(parent, rows.get(rows.size() - 1))));
    }
    return rows.get(level);
  }

  private double after(ScanSite.Parent parent, double input) {
    LogicalPlan node = parent.node();
    if (node instanceof Filter filter) {
      boolean counted =
          filter.child() instanceof Window window && window.child() instanceof WindowGroupLimit;
      return counted ? input : input * share(filter, site.scan().filteredColumns());
    } else if (node instanceof Sample sample) {
      return input * (sample.upperBound() - sample.lowerBound());
    } else if (node instanceof Aggregate aggregate) {
      return groupRows(list(aggregate.groupingExpressions()), 1, input);
    } else if (node instanceof WindowGroupLimit top) {
      return groupRows(list(top.partitionSpec()), top.limit(), input);
    } else if (node instanceof Join join) {
      return input * matchesPerRow(join, parent.side(), input);
    }
    return input;
  }

  /** A filter that Lance applies spares the heavy reads with or without late fetch. */
  private static double share(Filter filter, Set<String> filteredByLance) {
    return Catalyst.conjuncts(filter.condition()).stream()
        .filter(test -> !(test instanceof IsNotNull))
        .filter(
            test ->
                test.references().isEmpty()
                    || !list(test.references().toSeq()).stream()
                        .allMatch(column -> filteredByLance.contains(column.name())))
        .mapToDouble(test -> test instanceof EqualTo ? UNKNOWN_SHARE / 2 : UNKNOWN_SHARE)
        .min()
        .orElse(1);
  }

  private double groupRows(List<Expression> keys, int perGroup, double input) {
    OptionalDouble groups = distinctValues(keys);
    return groups.isPresent()
        ? Math.min(input, groups.getAsDouble() * perGroup)
        : input * UNKNOWN_SHARE;
  }

  private double matchesPerRow(Join join, int side, double input) {
    double others = of(join.children().apply(1 - side));
    List<Expression> keys = keys(join, side);
    OptionalDouble distinct = distinctValues(keys);
    double matches;
    if (keys.isEmpty()) {
      matches = others;
    } else if (distinct.isEmpty()) {
      matches = Math.max(UNKNOWN_SHARE, others / Math.max(1, input));
    } else {
      // Where our keys repeat, the other side is a lookup table, whose keys do not.
      boolean unique = distinct.getAsDouble() > site.statistics().rows() / 2.0;
      matches = Math.min(unique ? Double.MAX_VALUE : 1, others / distinct.getAsDouble());
    }
    String type = join.joinType().toString();
    if (type.equals("LeftSemi")) {
      return Math.min(1, matches);
    } else if (type.equals("FullOuter") || type.equals(side == 0 ? "LeftOuter" : "RightOuter")) {
      return Math.max(1, matches);
    }
    return type.matches("Inner|Cross|.*Outer") ? matches : 1;
  }

  /** One side's halves of a join's equalities. */
  private static List<Expression> keys(Join join, int side) {
    AttributeSet ours = join.children().apply(side).outputSet();
    return list(join.condition().toList()).stream()
        .flatMap(condition -> Catalyst.conjuncts(condition).stream())
        .filter(test -> test instanceof EqualTo || test instanceof EqualNullSafe)
        .filter(test -> !test.references().subsetOf(ours))
        .flatMap(test -> list(test.children()).stream())
        .filter(half -> !half.references().isEmpty() && half.references().subsetOf(ours))
        .toList();
  }

  /** Known only for keys that are plain columns of the scan. */
  private OptionalDouble distinctValues(List<Expression> keys) {
    double product = 1;
    for (Expression key : keys) {
      Expression plain = key instanceof Cast cast ? cast.child() : key;
      Optional<Attribute> column =
          site.columns().stream()
              .filter(scanned -> Catalyst.is(plain, scanned) && CostModel.isKeyLike(site, scanned))
              .findFirst();
      if (column.isEmpty()) {
        return OptionalDouble.empty();
      }
      product *= site.statistics().distinctValues(column.get().name());
    }
    return OptionalDouble.of(Math.max(1, Math.min(product, (double) site.statistics().rows())));
  }
}
