package dev.atlatl.spark.advisor.events;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.atlatl.spark.advisor.plan.PlanNode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields of Spark's events that the advisor reads. */
final class Events {
  private Events() {}

  record ApplicationStart(@JsonProperty("App Name") String name) {}

  /** The start of a SQL execution, or a new plan for it, which has no description. */
  record Plan(
      long executionId,
      @Nullable String description,
      String physicalPlanDescription,
      PlanNode sparkPlanInfo) {}

  record ExecutionEnd(long executionId, @Nullable String errorMessage) {}

  record DriverUpdates(long executionId, List<long[]> accumUpdates) {}

  record StageSubmitted(
      @JsonProperty("Stage Info") StageInfo stage,
      @JsonProperty("Properties") @Nullable Map<String, String> properties) {}

  record StageInfo(@JsonProperty("Stage ID") int id, @JsonProperty("RDD Info") List<Rdd> rdds) {}

  record Rdd(@JsonProperty("RDD ID") int id, @JsonProperty("Storage Level") Level level) {}

  record Level(@JsonProperty("Use Memory") boolean memory) {}

  record BlockUpdated(@JsonProperty("Block Updated Info") Block block) {}

  record Block(
      @JsonProperty("Block ID") String id,
      @JsonProperty("Storage Level") Level level,
      @JsonProperty("Memory Size") long memoryBytes,
      @JsonProperty("Disk Size") long diskBytes) {}

  record TaskEnd(
      @JsonProperty("Stage ID") int stage,
      @JsonProperty("Task End Reason") Reason reason,
      @JsonProperty("Task Info") TaskInfo info,
      @JsonProperty("Task Metrics") @Nullable TaskMetrics metrics) {}

  record Reason(@JsonProperty("Reason") String name) {}

  record TaskInfo(
      @JsonProperty("Index") int index,
      @JsonProperty("Partition ID") @Nullable Integer partition,
      @JsonProperty("Accumulables") List<Update> updates) {}

  record Update(
      @JsonProperty("ID") long id,
      @JsonProperty("Update") @Nullable Object value,
      @JsonProperty("Metadata") @Nullable String kind) {}

  record TaskMetrics(
      @JsonProperty("Executor Run Time") long millis,
      @JsonProperty("Peak Execution Memory") long peakMemory,
      @JsonProperty("Memory Bytes Spilled") long spilledRawBytes,
      @JsonProperty("Disk Bytes Spilled") long spilledBytes,
      @JsonProperty("Input Metrics") Input input,
      @JsonProperty("Shuffle Read Metrics") ShuffleRead read,
      @JsonProperty("Shuffle Write Metrics") ShuffleWrite write) {}

  record Input(@JsonProperty("Bytes Read") long bytes) {}

  record ShuffleRead(
      @JsonProperty("Local Bytes Read") long localBytes,
      @JsonProperty("Remote Bytes Read") long remoteBytes,
      @JsonProperty("Total Records Read") long rows) {}

  record ShuffleWrite(@JsonProperty("Shuffle Bytes Written") long bytes) {}
}
