package dev.atlatl.spark.fetch;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.QueryExecution;

/** Says why late fetch leaves a heavy column in a plan. */
public final class LateFetchReasons {
  private LateFetchReasons() {}

  /** A sentence for each Lance column that a query carries through a shuffle, sort or join. */
  public static Map<String, String> of(QueryExecution query) {
    Map<String, String> reasons = new LinkedHashMap<>();
    for (ScanSite site : ScanSite.in(TopN.liftProjections(query.optimizedPlan()))) {
      for (Attribute column : site.columns()) {
        if (LateFetchRule.canBeHeavy(column)) {
          reason(ColumnPath.trace(site, column), query.sparkSession())
              .ifPresent(reason -> reasons.putIfAbsent(column.name(), reason));
        }
      }
    }
    return reasons;
  }

  private static Optional<String> reason(ColumnPath path, SparkSession spark) {
    if (CostModel.lastLevel(path).isEmpty()) {
      return obstacle(path);
    } else if (!spark.conf().get("spark.sql.extensions", "").contains("AtlatlExtensions")) {
      return Optional.of("spark.sql.extensions does not name dev.atlatl.spark.AtlatlExtensions.");
    } else if (Mode.of(spark.sessionState().conf()) == Mode.OFF) {
      return Optional.of(Mode.KEY + " is off.");
    }
    return Optional.of(
        "At about %d bytes a value, to fetch the rows that remain is not expected to be faster than to carry them. %s=always overrides that."
            .formatted(
                Math.round(path.site().statistics().valueBytes(path.column().name())), Mode.KEY));
  }

  private static Optional<String> obstacle(ColumnPath path) {
    for (ColumnPath.Step step : path.steps()) {
      if (step.looks() && CostModel.moves(step.node())) {
        return Optional.of("The " + step.node().nodeName() + " needs its values.");
      }
    }
    int stop = path.steps().size();
    Attribute value = path.steps().get(stop - 1).value();
    if (stop > path.site().parents().size()
        || IntStream.rangeClosed(stop, path.site().parents().size())
            .noneMatch(level -> CostModel.moves(path.site().node(level)))) {
      return Optional.empty();
    }
    LogicalPlan node = path.site().node(stop);
    if (node instanceof Project || node instanceof Aggregate) {
      return Optional.of("The " + node.nodeName() + " computes with its values.")
          .filter(reason -> node.references().contains(value));
    }
    return Optional.of("Late fetch does not reach across this " + node.nodeName() + ".");
  }
}
