package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.catalyst.Catalyst.list;
import static dev.atlatl.spark.catalyst.Catalyst.seq;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import scala.collection.immutable.Seq;

/** Plans a {@link LateFetch}, together with a choice of columns above it. */
public final class LateFetchStrategy extends SparkStrategy {
  /** Lets a fetch by hand run in a session without the extensions. */
  static void install(SparkSession spark) {
    ExperimentalMethods extra = spark.experimental();
    synchronized (extra) {
      List<SparkStrategy> strategies = new ArrayList<>(list(extra.extraStrategies()));
      if (strategies.stream().noneMatch(LateFetchStrategy.class::isInstance)) {
        strategies.add(new LateFetchStrategy());
        extra.extraStrategies_$eq(seq(strategies));
      }
    }
  }

  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    boolean picksColumns =
        plan instanceof Project project
            && list(project.projectList()).stream().allMatch(Attribute.class::isInstance);
    if ((picksColumns ? plan.children().head() : plan) instanceof LateFetch fetch) {
      return seq(
          List.of(
              new LateFetchExec(
                  fetch.spec, fetch.row, fetch.fetched, plan.output(), planLater(fetch.child))));
    }
    return seq(List.of());
  }
}
