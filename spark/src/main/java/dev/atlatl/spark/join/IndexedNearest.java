package dev.atlatl.spark.join;

import dev.atlatl.Metric;
import dev.atlatl.spark.catalyst.Catalyst;
import dev.atlatl.spark.catalyst.LogicalNode;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** An approximate nearest join. It returns the columns of both sides but their two vectors. */
public final class IndexedNearest extends LogicalNode {
  /** With outer, a left row without matches stays. */
  public record Spec(Metric metric, int k, boolean outer) implements Serializable {}

  final LogicalPlan left;
  final LogicalPlan right;
  final Attribute leftVector;
  final Attribute rightVector;
  final Spec spec;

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
    return Catalyst.list(columns).stream()
        .filter(column -> !column.exprId().equals(vector.exprId()))
        .toList();
  }

  /** All nullable, as Spark's own join has them. */
  static Seq<Attribute> joined(List<Attribute> left, List<Attribute> right) {
    return Catalyst.seq(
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
    return Catalyst.seq(List.of(left, right));
  }

  @Override
  public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return new IndexedNearest(children.head(), children.last(), leftVector, rightVector, spec);
  }

  @Override
  protected List<Object> arguments() {
    return List.of(left, right, leftVector, rightVector, spec);
  }
}
