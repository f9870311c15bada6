package dev.atlatl.spark.fetch;

import dev.atlatl.spark.catalyst.Catalyst;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;

/** Looks into the plans of queries. */
final class Plans {
  private Plans() {}

  /** The names of the columns that are fetched late. */
  static List<String> fetched(Dataset<?> query) {
    return Catalyst.nodes(query.queryExecution().optimizedPlan())
        .flatMap(
            node ->
                node instanceof LateFetch fetch
                    ? Arrays.stream(fetch.spec.columns().fieldNames())
                    : Stream.empty())
        .toList();
  }

  /** Runs a query and returns all nodes of its final plan. */
  static List<SparkPlan> run(Dataset<?> query) {
    query.queryExecution().toRdd().count();
    return nodes(query.queryExecution().executedPlan()).toList();
  }

  private static Stream<SparkPlan> nodes(SparkPlan plan) {
    return Catalyst.nodes(plan)
        .flatMap(
            node ->
                node instanceof AdaptiveSparkPlanExec adaptive
                    ? nodes(adaptive.executedPlan())
                    : node instanceof QueryStageExec stage ? nodes(stage.plan()) : Stream.of(node));
  }

  static long metric(List<SparkPlan> nodes, String name) {
    return nodes.stream()
        .filter(node -> node.metrics().contains(name))
        .mapToLong(node -> node.metrics().apply(name).value())
        .sum();
  }

  /** The rows that each task of the last stage returns. */
  static List<Integer> taskRows(Dataset<?> query) {
    return query
        .queryExecution()
        .toRdd()
        .toJavaRDD()
        .map(row -> 1)
        .glom()
        .map(List::size)
        .collect();
  }
}
