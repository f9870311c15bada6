package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.catalyst.Catalyst.list;
import static dev.atlatl.spark.catalyst.Catalyst.seq;

import dev.atlatl.lance.BatchLimits;
import dev.atlatl.lance.RowAddress;
import dev.atlatl.lance.TableVersion;
import dev.atlatl.spark.catalyst.Catalyst;
import dev.atlatl.spark.source.LanceScan;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The rewrite itself: columns of one scan are fetched at one level, by one address. */
record Deferral(ScanSite site, int level, List<ColumnPath> paths) {
  private static final String ADDRESS = "_lance_row";

  boolean canShare(ColumnPath path, int itsLevel) {
    Attribute standIn = path.column();
    return itsLevel == level
        && path.choices(level, standIn).equals(paths.get(0).choices(level, standIn));
  }

  /** Returns the new root, which has the same output as the old one. */
  LogicalPlan apply() {
    LogicalPlan plan = lightScan();
    Attribute address = plan.output().last();
    for (int at = 1; at <= level; at++) {
      ScanSite.Parent parent = site.parents().get(at - 1);
      plan = parent.with(plan);
      if (plan instanceof Project || plan instanceof Aggregate) {
        AggregateExpression choice = paths.get(0).steps().get(at).choice();
        NamedExpression carried =
            choice == null
                ? address
                : Catalyst.alias(ColumnPath.choosing(choice, address), ADDRESS);
        List<NamedExpression> results = needed(Catalyst.results(plan), at);
        results.add(carried);
        plan = Catalyst.withResults(plan, results);
        address = carried.toAttribute();
      } else {
        List<Attribute> kept = needed(list(plan.output()), at);
        plan = kept.size() < plan.output().size() ? Catalyst.project(kept, plan) : plan;
      }
    }
    plan = Catalyst.project(list(site.node(level).output()), fetch(address, plan));
    for (ScanSite.Parent parent : site.parents().subList(level, site.parents().size())) {
      plan = parent.with(plan);
    }
    return plan;
  }

  /**
   * The scan without the columns that nothing looks at, and with the address as its last column.
   */
  private LogicalPlan lightScan() {
    List<Attribute> kept = needed(site.columns(), 0);
    List<Attribute> read = new ArrayList<>(kept);
    if (read.stream().noneMatch(Deferral::isAddress)) {
      read.add(Catalyst.attribute(RowAddress.ADDRESS_COLUMN, DataTypes.LongType, Metadata.empty()));
    }
    Attribute address = read.stream().filter(Deferral::isAddress).findFirst().orElseThrow();
    List<NamedExpression> results = new ArrayList<>(kept);
    // An outer join above may leave it null.
    results.add(Catalyst.alias(address.withNullability(true), ADDRESS));
    LanceScan scan = site.scan().withColumns(schema(read));
    return Catalyst.project(
        results,
        Catalyst.withScan(site.relation(), shufflesFirst() ? scan.withFittingTasks() : scan, read));
  }

  /**
   * Whether the rows are shuffled by a key before the fetch or anything else sees their partition.
   */
  private boolean shufflesFirst() {
    for (int at = 1; at <= level; at++) {
      LogicalPlan node = site.node(at);
      if (!list(node.expressions()).stream().allMatch(Expression::deterministic)) {
        return false;
      } else if (!(node instanceof Project || node instanceof Filter)) {
        return TopN.isSorted(node)
            || node instanceof RepartitionByExpression
            || node instanceof Window
            || node instanceof WindowGroupLimit
            || node instanceof Aggregate
            || (node instanceof Join join
                && join.condition().isDefined()
                && !CostModel.isBroadcast(join));
      }
    }
    return false;
  }

  private static boolean isAddress(Attribute column) {
    return column.name().equals(RowAddress.ADDRESS_COLUMN);
  }

  /** A level's columns without those that no level looks at between it and the fetch. */
  private <T extends NamedExpression> List<T> needed(List<T> columns, int at) {
    List<T> kept = new ArrayList<>(columns);
    for (ColumnPath path : paths) {
      if (path.lastLook(level) <= at) {
        kept.removeIf(column -> column.exprId().equals(path.steps().get(at).value().exprId()));
      }
    }
    return kept;
  }

  private LateFetch fetch(Attribute address, LogicalPlan light) {
    TableVersion version = site.scan().version();
    StructType columns = schema(paths.stream().map(ColumnPath::column).toList());
    return new LateFetch(
        FetchSpec.of(
            version,
            RowAddress.ADDRESS_COLUMN,
            columns,
            BatchLimits.defaultFor(version.location())),
        address,
        seq(paths.stream().map(path -> path.steps().get(level).value()).toList()),
        light);
  }

  private static StructType schema(List<Attribute> columns) {
    return new StructType(
        columns.stream()
            .map(c -> new StructField(c.name(), c.dataType(), c.nullable(), Metadata.empty()))
            .toArray(StructField[]::new));
  }
}
