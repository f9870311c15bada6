package dev.atlatl.spark.advisor.rules;

import dev.atlatl.spark.advisor.cost.Costs;
import dev.atlatl.spark.advisor.plan.Operator;
import dev.atlatl.spark.advisor.plan.Query;
import dev.atlatl.spark.advisor.plan.Stage;
import dev.atlatl.spark.advisor.plan.Step;
import dev.atlatl.spark.advisor.plan.Workload;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** What a rule judges. */
record Evidence(Workload workload, Costs costs, Thresholds thresholds) {

  /** Checks every step of one family that ran. */
  Stream<Finding> each(Operator operator, BiFunction<Query, Step, Optional<Finding>> check) {
    return workload.queries().stream()
        .flatMap(
            query ->
                query
                    .steps(operator)
                    .filter(Step::ran)
                    .flatMap(step -> check.apply(query, step).stream()));
  }

  Stream<Finding> eachStage(BiFunction<Query, Stage, Optional<Finding>> check) {
    return workload.queries().stream()
        .flatMap(query -> query.stages().stream().flatMap(s -> check.apply(query, s).stream()));
  }
}
