package dev.atlatl.spark.advisor.sample;

import dev.atlatl.spark.catalyst.Catalyst;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** A leaf that gives sampled rows in one partition, which satisfies any operator above it. */
final class SampleExec extends SparkPlan {
  private static final long serialVersionUID = 1;

  private final Seq<Attribute> output;
  private final transient List<UnsafeRow> rows;

  SampleExec(Seq<Attribute> output, List<UnsafeRow> rows) {
    this.output = output;
    this.rows = rows;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    JavaSparkContext context = JavaSparkContext.fromSparkContext(sparkContext());
    // The rows are too large to travel inside a task.
    Broadcast<List<InternalRow>> shared = context.broadcast(new ArrayList<>(rows));
    return context.parallelize(List.of(0), 1).flatMap(task -> shared.value().iterator()).rdd();
  }

  @Override
  public Seq<Attribute> output() {
    return output;
  }

  @Override
  public Seq<SparkPlan> children() {
    return Catalyst.seq(List.of());
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return this;
  }

  @Override
  public int productArity() {
    return 0;
  }

  @Override
  public Object productElement(int index) {
    throw new IndexOutOfBoundsException(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof SampleExec;
  }
}
