package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.catalyst.Catalyst.list;
import static dev.atlatl.spark.catalyst.Catalyst.seq;

import dev.atlatl.spark.catalyst.Catalyst;
import dev.atlatl.spark.catalyst.PhysicalNode;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnaryExecNode;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;
import scala.reflect.ClassTag;

/** Runs a {@link LateFetch} inside each partition, so that partitioning and order stay. */
public final class LateFetchExec extends PhysicalNode implements UnaryExecNode {
  private static final long serialVersionUID = 1;

  private final FetchSpec spec;
  private final Attribute row;
  private final Seq<Attribute> fetched;
  private final Seq<Attribute> output;
  private final SparkPlan child;
  private FetchIterator.@Nullable Metrics metrics;

  /** The output picks from the child's columns and the fetched ones, which saves a copy. */
  public LateFetchExec(
      FetchSpec spec,
      Attribute row,
      Seq<Attribute> fetched,
      Seq<Attribute> output,
      SparkPlan child) {
    this.spec = spec;
    this.row = row;
    this.fetched = fetched;
    this.output = output;
    this.child = child;
  }

  double rowBytes() {
    return spec.rowBytes();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    List<Attribute> input = new ArrayList<>(list(child.output()));
    int rowOrdinal = Catalyst.ordinal(input, row);
    input.addAll(list(fetched));
    List<Expression> results = list(output).stream().map(column -> bind(input, column)).toList();
    return child
        .execute()
        .mapPartitionsWithEvaluator(
            new FetchIterator.Factory(spec, rowOrdinal, results, fetchMetrics()),
            ClassTag.apply(InternalRow.class));
  }

  /** A row holds bytes as it holds a string, and a string is read without a copy. */
  private static Expression bind(List<Attribute> input, Attribute column) {
    DataType type = column.dataType();
    return new BoundReference(
        Catalyst.ordinal(input, column),
        type.equals(DataTypes.BinaryType) ? DataTypes.StringType : type,
        true);
  }

  private synchronized FetchIterator.Metrics fetchMetrics() {
    if (metrics == null) {
      metrics =
          new FetchIterator.Metrics(
              SQLMetrics.createMetric(sparkContext(), "number of output rows"),
              SQLMetrics.createSizeMetric(sparkContext(), "fetched bytes", -1),
              SQLMetrics.createNanoTimingMetric(sparkContext(), "fetch time", -1));
    }
    return metrics;
  }

  @Override
  public Map<String, SQLMetric> metrics() {
    FetchIterator.Metrics all = fetchMetrics();
    return new Map.Map3<>(
        "numOutputRows", all.rows(), "fetchedBytes", all.bytes(), "fetchTime", all.nanos());
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public AttributeSet producedAttributes() {
    return AttributeSet.apply(Catalyst.<Expression>seq(list(fetched)));
  }

  @Override
  public Partitioning outputPartitioning() {
    return child.outputPartitioning();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return child.outputOrdering();
  }

  @Override
  public String simpleString(int maxFields) {
    return spec.describe(row, fetched);
  }

  @Override
  public SparkPlan child() {
    return child;
  }

  @Override
  public Seq<SparkPlan> children() {
    return seq(List.of(child));
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan newChild) {
    return new LateFetchExec(spec, row, fetched, output, newChild);
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return withNewChildInternal(children.head());
  }

  @Override
  protected List<Object> arguments() {
    return List.of(spec, row, fetched, output, child);
  }
}
