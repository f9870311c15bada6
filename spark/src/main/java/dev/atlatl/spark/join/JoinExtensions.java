package dev.atlatl.spark.join;

import dev.atlatl.spark.catalyst.Catalyst;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import scala.Tuple3;

/** Adds {@code nearest_join} to SQL, and lets {@code APPROX NEAREST} use an index. */
public final class JoinExtensions {
  private JoinExtensions() {}

  public static void register(SparkSessionExtensions extensions) {
    extensions.injectTableFunction(
        new Tuple3<>(
            new FunctionIdentifier(SqlFunction.NAME),
            new ExpressionInfo(NearestJoin.class.getName(), SqlFunction.NAME),
            arguments -> SqlFunction.plan(Catalyst.list(arguments))));
    // The last point at which Spark has not yet turned the join into a cross join.
    extensions.injectPlanNormalizationRule(IndexNearestBy::new);
    extensions.injectPlannerStrategy(spark -> new IndexedNearestExec.Strategy());
  }
}
