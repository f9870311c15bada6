package dev.atlatl.spark;

import dev.atlatl.spark.fetch.LateFetchRule;
import dev.atlatl.spark.fetch.LateFetchStrategy;
import dev.atlatl.spark.fetch.SpreadFetch;
import dev.atlatl.spark.join.JoinExtensions;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import scala.runtime.BoxedUnit;

/** The value of {@code spark.sql.extensions} that turns on Atlatl's plan rules. */
public final class AtlatlExtensions implements SparkSessionExtensionsProvider {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectPlanNormalizationRule(LateFetchRule::installer);
    extensions.injectPlannerStrategy(spark -> new LateFetchStrategy());
    extensions.injectQueryStageOptimizerRule(SpreadFetch::new);
    JoinExtensions.register(extensions);
    return BoxedUnit.UNIT;
  }
}
