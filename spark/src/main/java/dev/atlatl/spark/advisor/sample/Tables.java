package dev.atlatl.spark.advisor.sample;

import java.util.Set;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Samples the leaves of a plan. */
final class Tables {
  private static final int MIN_PARTITIONS = 4;
  private static final int MAX_PARTITIONS = 32;

  /** More partitions than the least are read while they are this small between them. */
  private static final double BUDGET_BYTES = 256 << 20;

  private Tables() {}

  static Sample sample(SparkPlan leaf, Set<String> notes) {
    SparkPlan scan = leaf.mapExpressions(Tables::withoutSubquery);
    JavaRDD<InternalRow> rdd =
        (scan.supportsColumnar() ? new ColumnarToRowExec(scan) : scan).execute().toJavaRDD();
    int partitions = rdd.getNumPartitions();
    Statistics statistics =
        leaf.logicalLink().isDefined() ? leaf.logicalLink().get().stats() : null;
    double bytes = statistics == null ? Double.MAX_VALUE : statistics.sizeInBytes().doubleValue();
    double affordable = Math.min(MAX_PARTITIONS, partitions * BUDGET_BYTES / Math.max(1, bytes));
    int read = Math.min(partitions, Math.max(MIN_PARTITIONS, (int) affordable));
    Reservoir.Draw draw = Reservoir.draw(rdd, scan.schema(), read);
    double total = (double) draw.count() * partitions / Math.max(1, read);
    boolean all = read == partitions && !draw.stopped();
    if (draw.stopped() && statistics != null && statistics.rowCount().isDefined()) {
      total = Math.max(total, statistics.rowCount().get().doubleValue());
    } else if (draw.stopped() || (!all && draw.count() == 0)) {
      notes.add("The sample could not tell the size of an input, so the estimates are too low.");
    }
    return new Sample(
        draw.rows(),
        total,
        partitions,
        1,
        Sample.Partial.NONE,
        all ? Sample.Fidelity.UNIFORM : Sample.Fidelity.CLUSTERED);
  }

  /** A scan that waits for a subquery would run that subquery in full. */
  private static Expression withoutSubquery(Expression filter) {
    if (!Plans.hasSubquery(filter)) {
      return filter;
    }
    return filter instanceof DynamicPruningExpression
        ? new DynamicPruningExpression(Literal.TrueLiteral())
        : Literal.TrueLiteral();
  }
}
