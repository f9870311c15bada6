package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.catalyst.Catalyst.list;
import static dev.atlatl.spark.catalyst.Catalyst.seq;

import dev.atlatl.spark.catalyst.Catalyst;
import dev.atlatl.spark.catalyst.LogicalNode;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import scala.Option;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;
import scala.math.BigInt;

/** Adds columns of a Lance table to rows that name its rows. A null name gives nulls. */
public final class LateFetch extends LogicalNode {
  final FetchSpec spec;
  final Attribute row;
  final Seq<Attribute> fetched;
  final LogicalPlan child;

  public LateFetch(FetchSpec spec, Attribute row, Seq<Attribute> fetched, LogicalPlan child) {
    this.spec = spec;
    this.row = row;
    this.fetched = fetched;
    this.child = child;
  }

  @Override
  public Seq<Attribute> output() {
    return seq(Stream.concat(list(child.output()).stream(), list(fetched).stream()).toList());
  }

  @Override
  public AttributeSet producedAttributes() {
    return AttributeSet.apply(Catalyst.<Expression>seq(list(fetched)));
  }

  @Override
  public Option<Object> maxRows() {
    return child.maxRows();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return child.outputOrdering();
  }

  /** With the fetched bytes, or Spark would take the result for small enough to broadcast. */
  @Override
  public Statistics stats() {
    Statistics light = child.stats();
    BigInt rows =
        light.rowCount().isDefined()
            ? light.rowCount().get()
            : BigInt.apply((long) RowEstimates.of(child));
    BigInt bytes = light.sizeInBytes().$plus(rows.$times(BigInt.apply((long) spec.rowBytes())));
    return new Statistics(bytes, light.rowCount(), light.attributeStats(), false);
  }

  @Override
  public String simpleString(int maxFields) {
    return spec.describe(row, fetched);
  }

  @Override
  public Seq<LogicalPlan> children() {
    return seq(List.of(child));
  }

  @Override
  public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return new LateFetch(spec, row, fetched, children.head());
  }

  @Override
  protected List<Object> arguments() {
    return List.of(spec, row, fetched, child);
  }
}
