package dev.atlatl.spark.advisor.sample;

import dev.atlatl.spark.catalyst.Catalyst;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BindReferences;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SubqueryExec;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/** Calls into Spark's physical plans that are clumsy from Java. */
final class Plans {
  private Plans() {}

  /** The operator inside those that only compile it, adapt it or change its rows' layout. */
  static SparkPlan unwrap(SparkPlan plan) {
    if (plan instanceof AdaptiveSparkPlanExec adaptive) {
      return unwrap(adaptive.executedPlan());
    } else if (plan instanceof QueryStageExec stage) {
      return unwrap(stage.plan());
    }
    boolean wraps =
        plan instanceof WholeStageCodegenExec
            || plan instanceof InputAdapter
            || plan instanceof AQEShuffleReadExec
            || plan instanceof ColumnarToRowExec
            || plan instanceof RowToColumnarExec
            || plan instanceof SubqueryExec;
    return wraps ? unwrap(plan.children().head()) : plan;
  }

  /** The id of the operator's counter that has this name. */
  static Optional<Long> counter(SparkPlan plan, String name) {
    return CollectionConverters.asJava(plan.metrics()).values().stream()
        .filter(metric -> metric.name().contains(name))
        .map(SQLMetric::id)
        .findFirst();
  }

  static boolean hasSubquery(Expression expression) {
    return expression.exists(part -> part instanceof PlanExpression);
  }

  /** Evaluates expressions on rows. Generating code would take longer than these few rows do. */
  static Function<InternalRow, UnsafeRow> evaluator(
      List<? extends Expression> expressions, Seq<Attribute> input) {
    Seq<Expression> bound =
        BindReferences.bindReferences(
            Catalyst.<Expression>seq(expressions), package$.MODULE$.AttributeSeq(input));
    UnsafeProjection projection = InterpretedUnsafeProjection.createProjection(bound);
    projection.initialize(0);
    return row -> projection.apply(row).copy();
  }

  /** The rows with other columns: those that they have, and null for the rest. */
  static List<UnsafeRow> reshape(
      List<? extends InternalRow> rows, List<Attribute> from, Seq<Attribute> to) {
    List<Attribute> nullable = from.stream().map(column -> column.withNullability(true)).toList();
    List<Expression> columns =
        Catalyst.list(to).stream()
            .<Expression>map(
                column ->
                    from.stream().anyMatch(known -> known.exprId().equals(column.exprId()))
                        ? column
                        : Literal.create(null, column.dataType()))
            .toList();
    return rows.stream().map(evaluator(columns, Catalyst.seq(nullable))).toList();
  }
}
