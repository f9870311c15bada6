package dev.atlatl.spark.join;

import dev.atlatl.spark.catalyst.Catalyst;
import dev.atlatl.spark.join.JoinSettings.Rewrite;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.EliminateSubqueryAliases;
import org.apache.spark.sql.catalyst.analysis.EliminateView;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubExprUtils;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.NearestByDistance$;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.NearestByJoin;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import scala.Option;
import scala.runtime.AbstractPartialFunction;

/** Turns {@code JOIN ... APPROX NEAREST} by a distance that we know into {@link IndexedNearest}. */
final class IndexNearestBy extends Rule<LogicalPlan> {
  private final JoinSettings settings;

  IndexNearestBy(SparkSession spark) {
    settings = new JoinSettings(spark);
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.transformUpWithSubqueries(
        new AbstractPartialFunction<LogicalPlan, LogicalPlan>() {
          @Override
          public boolean isDefinedAt(LogicalPlan node) {
            return node.nodeName().equals("NearestByJoin");
          }

          @Override
          public LogicalPlan apply(LogicalPlan node) {
            return SinceSpark42.rewrite(node, settings).orElse(node);
          }
        });
  }

  /** A class of its own, which an older Spark never loads. */
  private static final class SinceSpark42 {
    static Optional<LogicalPlan> rewrite(LogicalPlan node, JoinSettings settings) {
      NearestByJoin join = (NearestByJoin) node;
      Rewrite mode = settings.rewrite();
      boolean allowed =
          join.approx()
              && mode != Rewrite.OFF
              && settings.tempDir().isPresent()
              && (mode == Rewrite.ALWAYS
                  || Payoff.pays(mostRows(join.left()), mostRows(join.right())))
              && join.rankingExpression().deterministic()
              && !node.exists(part -> part.expressions().exists(SubExprUtils::containsOuter));
      if (!allowed) {
        return Optional.empty();
      }
      return Ranking.of(join.rankingExpression(), join.direction() == NearestByDistance$.MODULE$)
          .map(ranking -> isFrom(join.left(), ranking.first()) ? ranking : ranking.swapped())
          .filter(r -> isFrom(join.left(), r.first()) && isFrom(join.right(), r.second()))
          .map(
              ranking ->
                  new IndexedNearest(
                      withVector(join.left(), ranking.first()),
                      withVector(join.right(), ranking.second()),
                      new IndexedNearest.Spec(
                          ranking.metric(),
                          join.numResults(),
                          join.joinType() == LeftOuter$.MODULE$)));
    }
  }

  private static long mostRows(LogicalPlan side) {
    Option<Object> rows = EliminateView.apply(EliminateSubqueryAliases.apply(side)).maxRows();
    return rows.isDefined() ? (Long) rows.get() : Long.MAX_VALUE;
  }

  private static boolean isFrom(LogicalPlan side, Expression vector) {
    return vector.references().nonEmpty() && vector.references().subsetOf(side.outputSet());
  }

  /** A column of its own lets Spark prune the one that it came from. */
  private static LogicalPlan withVector(LogicalPlan side, Expression vector) {
    List<NamedExpression> columns = new ArrayList<>(Catalyst.list(side.output()));
    // Without a mark, Spark would drop the alias of a column of the same name.
    Metadata mark = new MetadataBuilder().putBoolean("atlatl.vector", true).build();
    columns.add(Catalyst.alias(vector, Catalyst.attribute("vector", vector.dataType(), mark)));
    return Catalyst.project(columns, side);
  }
}
