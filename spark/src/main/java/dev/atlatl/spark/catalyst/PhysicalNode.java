package dev.atlatl.spark.catalyst;

import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/** A physical node that behaves as a Scala case class of its constructor's arguments. */
public abstract class PhysicalNode extends SparkPlan {
  private static final long serialVersionUID = 1;

  /** Those of the public constructor, through which Spark copies the node. */
  protected abstract List<Object> arguments();

  @Override
  public final Object productElement(int position) {
    return arguments().get(position);
  }

  @Override
  public final int productArity() {
    return arguments().size();
  }

  @Override
  public final boolean canEqual(@Nullable Object other) {
    return getClass().isInstance(other);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof PhysicalNode node
        && canEqual(node)
        && arguments().equals(node.arguments());
  }

  @Override
  public final int hashCode() {
    return arguments().hashCode();
  }
}
