package dev.atlatl.spark.join;

import dev.atlatl.Metric;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** An approximate nearest join. It returns the columns of both sides but their two vectors. */
public final class IndexedNearest extends LogicalPlan {
  /** With outer, a left row without matches stays. */
  public record Spec(Metric metric, int k, boolean outer) implements Serializable {}

  final LogicalPlan left;
  final LogicalPlan right;
  final Attribute leftVector;
  final Attribute rightVector;
  final Spec spec;

  /** Spark copies nodes through this constructor. */
  public IndexedNearest(
      LogicalPlan left, LogicalPlan right, Attribute leftVector, Attribute rightVector, Spec spec) {
    this.left = left;
    this.right = right;
    this.leftVector = leftVector;
    this.rightVector = rightVector;
    this.spec = spec;
  }

  /** Each side's last column is its vector. */
  IndexedNearest(LogicalPlan left, LogicalPlan right, Spec spec) {
    this(left, right, left.output().last(), right.output().last(), spec);
  }

  static List<Attribute> without(Attribute vector, Seq<Attribute> columns) {
    return Plans.list(columns).stream()
        .filter(column -> !column.exprId().equals(vector.exprId()))
        .toList();
  }

  /** All nullable, as Spark's own join has them. */
  static Seq<Attribute> joined(List<Attribute> left, List<Attribute> right) {
    return Plans.seq(
        Stream.concat(left.stream(), right.stream())
            .map(column -> column.withNullability(true))
            .toList());
  }

  @Override
  public Seq<Attribute> output() {
    return joined(without(leftVector, left.output()), without(rightVector, right.output()));
  }

  @Override
  public Seq<LogicalPlan> children() {
    return Plans.seq(List.of(left, right));
  }

  @Override
  public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return new IndexedNearest(children.head(), children.last(), leftVector, rightVector, spec);
  }

  private List<Object> arguments() {
    return List.of(left, right, leftVector, rightVector, spec);
  }

  @Override
  public Object productElement(int position) {
    return arguments().get(position);
  }

  @Override
  public int productArity() {
    return arguments().size();
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof IndexedNearest;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof IndexedNearest join && arguments().equals(join.arguments());
  }

  @Override
  public int hashCode() {
    return arguments().hashCode();
  }
}
