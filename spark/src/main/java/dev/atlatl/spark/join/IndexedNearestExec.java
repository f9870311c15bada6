package dev.atlatl.spark.join;

import dev.atlatl.spark.catalyst.Catalyst;
import dev.atlatl.spark.catalyst.PhysicalNode;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** Runs an {@link IndexedNearest}. Its index is built when it runs, not when it is explained. */
public final class IndexedNearestExec extends PhysicalNode {
  private static final long serialVersionUID = 1;

  private final SparkPlan left;
  private final SparkPlan right;
  private final Attribute leftVector;
  private final Attribute rightVector;
  private final IndexedNearest.Spec spec;

  static final class Strategy extends SparkStrategy {
    @Override
    public Seq<SparkPlan> apply(LogicalPlan plan) {
      return Catalyst.seq(
          plan instanceof IndexedNearest join
              ? List.of(
                  new IndexedNearestExec(
                      planLater(join.left),
                      planLater(join.right),
                      join.leftVector,
                      join.rightVector,
                      join.spec))
              : List.of());
    }
  }

  public IndexedNearestExec(
      SparkPlan left,
      SparkPlan right,
      Attribute leftVector,
      Attribute rightVector,
      IndexedNearest.Spec spec) {
    this.left = left;
    this.right = right;
    this.leftVector = leftVector;
    this.rightVector = rightVector;
    this.spec = spec;
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return new NearestBy(
            session(), Side.of(left, leftVector), Side.of(right, rightVector), spec, schema())
        .run();
  }

  @Override
  public Seq<Attribute> output() {
    return IndexedNearest.joined(
        IndexedNearest.without(leftVector, left.output()),
        IndexedNearest.without(rightVector, right.output()));
  }

  @Override
  public Seq<SparkPlan> children() {
    return Catalyst.seq(List.of(left, right));
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new IndexedNearestExec(children.head(), children.last(), leftVector, rightVector, spec);
  }

  @Override
  protected List<Object> arguments() {
    return List.of(left, right, leftVector, rightVector, spec);
  }
}
