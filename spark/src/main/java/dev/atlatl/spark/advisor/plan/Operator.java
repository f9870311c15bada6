package dev.atlatl.spark.advisor.plan;

import java.util.Arrays;
import java.util.regex.Pattern;

/** The families of physical operators that the rules tell apart, by their names in a plan. */
public enum Operator {
  SHUFFLE("Exchange"),
  BROADCAST("BroadcastExchange"),
  REUSED("ReusedExchange"),
  CACHE_SCAN("InMemoryTableScan|Scan In-memory table.*"),
  SCAN("(Scan|BatchScan|MicroBatchScan|LocalTableScan|Range|HiveTableScan)\\b.*"),
  PROJECT("Project"),
  FILTER("Filter"),
  SORT("Sort"),
  SHUFFLE_JOIN("(SortMergeJoin|ShuffledHashJoin).*"),
  BROADCAST_JOIN("BroadcastHashJoin.*"),
  LOOP_JOIN("(BroadcastNestedLoopJoin|CartesianProduct).*"),
  AGGREGATE("(Hash|ObjectHash|Sort)Aggregate"),
  WINDOW("Window"),
  WINDOW_LIMIT("WindowGroupLimit"),
  LIMIT("(Collect|Local|Global)Limit"),
  TOP("TakeOrderedAndProject"),
  UNION("Union"),
  COALESCE("Coalesce"),
  GENERATE("Generate"),
  LATE_FETCH("LateFetch"),
  PYTHON_UDF("(Batch|Arrow)EvalPython"),
  USER_CODE("Map(Partitions|Elements|Groups|In\\w+)|FlatMap\\w+|CoGroup"),
  WRITE(
      "Execute .*|(AppendData|Overwrite\\w+|(Atomic)?\\w+TableAsSelect|WriteToDataSourceV2)\\b.*"),
  OTHER(".*");

  private final Pattern names;

  Operator(String names) {
    this.names = Pattern.compile(names, Pattern.DOTALL);
  }

  static Operator named(String nodeName) {
    return Arrays.stream(values())
        .filter(operator -> operator.names.matcher(nodeName).matches())
        .findFirst()
        .orElse(OTHER);
  }

  public boolean isScan() {
    return this == SCAN || this == CACHE_SCAN;
  }

  public boolean isJoin() {
    return this == SHUFFLE_JOIN || this == BROADCAST_JOIN || this == LOOP_JOIN;
  }

  public boolean isExchange() {
    return this == SHUFFLE || this == BROADCAST;
  }
}
