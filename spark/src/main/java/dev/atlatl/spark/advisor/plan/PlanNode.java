package dev.atlatl.spark.advisor.plan;

import java.util.List;
import java.util.Map;

/** A physical operator as Spark's events describe it. */
public record PlanNode(
    String nodeName,
    String simpleString,
    List<PlanNode> children,
    Map<String, String> metadata,
    List<Metric> metrics) {

  /** A counter of the operator. Tasks report their updates under its id. */
  public record Metric(String name, long accumulatorId) {}
}
