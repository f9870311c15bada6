package dev.atlatl.spark.advisor.events;

import dev.atlatl.spark.advisor.plan.Counters;
import dev.atlatl.spark.advisor.plan.PlanReader;
import dev.atlatl.spark.advisor.plan.Query;
import dev.atlatl.spark.advisor.plan.Stage;
import dev.atlatl.spark.advisor.plan.Step;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A query that has started, with its latest plan and the figures that have come in so far. */
final class Execution {
  final Counters counters = new Counters();
  final Map<Integer, Stage> stages = new LinkedHashMap<>();
  private final Map<String, String> settings = new HashMap<>();
  private final String description;
  private Events.Plan plan;

  Execution(Events.Plan start) {
    description = Objects.requireNonNullElse(start.description(), "");
    plan = start;
  }

  void replan(Events.Plan newPlan) {
    plan = newPlan;
  }

  void addStage(int id, Map<String, String> properties) {
    stages.computeIfAbsent(id, key -> new Stage("stage " + id));
    for (String name : Query.SETTINGS) {
      if (properties.containsKey(name)) {
        settings.put(name, properties.get(name));
      }
    }
  }

  /** A measure of the memory that its plan takes. */
  long planSize() {
    return plan.physicalPlanDescription().length() + 4096L;
  }

  Query toQuery(boolean complete) {
    Step root = PlanReader.read(plan.sparkPlanInfo(), plan.physicalPlanDescription(), counters);
    List<Stage> ran = stages.values().stream().map(Stage::copy).toList();
    return new Query(
        plan.executionId(), description, root, ran, Map.copyOf(settings), complete, Map.of());
  }
}
