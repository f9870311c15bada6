package dev.atlatl.spark.advisor.sample;

import dev.atlatl.spark.advisor.sample.Sample.Fidelity;
import dev.atlatl.spark.catalyst.Catalyst;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectList;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.LocalLimitExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.window.WindowExecBase;

/** Scales what an operator makes of a sample to what it would make of its whole input. */
final class Operators {
  /** A sample of row ids is small, but the values behind them need not be. */
  private static final int MAX_FETCHED_ROWS = 200;

  private final Trial trial;

  Operators(Trial trial) {
    this.trial = trial;
  }

  Sample apply(SparkPlan plan, List<Sample> inputs) {
    Sample input = inputs.get(0);
    if (plan instanceof UnionExec) {
      return union(inputs);
    } else if (plan instanceof BaseJoinExec join) {
      return JoinEstimate.of(plan, join, inputs, trial);
    } else if (plan instanceof CoalesceExec coalesce) {
      return input.in(Math.min(input.partitions(), coalesce.numPartitions()));
    } else if (plan instanceof FilterExec) {
      return filter(plan, input);
    } else if (plan.nodeName().equals("LateFetch") && input.rows().size() > MAX_FETCHED_ROWS) {
      return apply(plan, List.of(input.with(input.spaced(MAX_FETCHED_ROWS), input.total())));
    }
    Optional<Reservoir.Draw> result = trial.run(plan, inputs);
    if (result.isEmpty()) {
      List<UnsafeRow> rows =
          Plans.reshape(
              input.rows(), Catalyst.list(Trial.inputsOf(plan).get(0).output()), plan.output());
      return input.with(rows, input.total()).atBest(Fidelity.ROUGH);
    }
    Sample output = input.with(result.get().rows(), result.get().count() * input.weight());
    Fidelity ofGroups = input.isComplete() ? Fidelity.UNIFORM : Fidelity.ROUGH;
    if (plan instanceof BaseAggregateExec aggregate) {
      return aggregate(aggregate, input, output).atBest(ofGroups);
    } else if (plan instanceof LimitExec limit && limit.limit() >= 0) {
      int copies = plan instanceof LocalLimitExec ? input.partitions() : 1;
      return output.with(output.rows(), Math.min(input.total(), (double) limit.limit() * copies));
    } else if (plan instanceof TakeOrderedAndProjectExec top) {
      return output.with(output.rows(), Math.min(input.total(), top.limit())).atBest(ofGroups);
    } else if (plan instanceof SortExec) {
      return output.withPartial(input.partial());
    }
    return plan instanceof WindowExecBase ? output.atBest(ofGroups) : output;
  }

  private Sample filter(SparkPlan filter, Sample input) {
    Optional<Reservoir.Draw> result =
        input.fidelity() == Fidelity.ROUGH ? Optional.empty() : trial.run(filter, List.of(input));
    if (result.isEmpty() || input.rows().isEmpty()) {
      return input;
    }
    boolean missed = result.get().count() == 0 && !input.isComplete();
    double share = (missed ? 0.5 : result.get().count()) / input.rows().size();
    Sample output = input.with(missed ? input.rows() : result.get().rows(), share * input.total());
    return output.keeping(share).atBest(missed ? Fidelity.ROUGH : Fidelity.UNIFORM);
  }

  private static Sample aggregate(BaseAggregateExec aggregate, Sample input, Sample output) {
    boolean partial = aggregate.requiredChildDistributionExpressions().isEmpty();
    double known = input.partial().groups();
    double groups = known > 0 && !partial ? known : groups(aggregate, input);
    if (!partial) {
      return output.with(output.rows(), groups);
    }
    // Each partition gives a row for each group that occurs in it.
    int partitions = Math.max(1, input.partitions());
    double occurs = 1 - Math.pow(1 - 1.0 / partitions, input.total() / Math.max(1, groups));
    Sample result = output.with(output.rows(), partitions * groups * occurs);
    boolean collects =
        aggregate
            .aggregateExpressions()
            .exists(call -> call.aggregateFunction() instanceof CollectList);
    return result.withPartial(
        new Sample.Partial(groups, collects ? input.weight() / result.weight() : 1));
  }

  /** Chao's estimate of unseen groups from those seen once and twice (Scand. J. Statist., 1984). */
  private static double groups(BaseAggregateExec aggregate, Sample input) {
    Collection<Long> sizes =
        input.rows().stream()
            .map(
                Plans.evaluator(
                    Catalyst.list(aggregate.groupingExpressions()).stream()
                        .map(Expression.class::cast)
                        .toList(),
                    aggregate.child().output()))
            .collect(Collectors.groupingBy(key -> key, Collectors.counting()))
            .values();
    double once = sizes.stream().filter(size -> size == 1).count();
    double twice = sizes.stream().filter(size -> size == 2).count();
    if (input.isComplete()) {
      return sizes.size();
    }
    double seenShare = 1 / input.weight();
    double unseen =
        once == 0
            ? 0
            : once * once / (2 * twice + once * seenShare / Math.max(1e-9, 1 - seenShare));
    return Math.min(input.total(), sizes.size() + unseen);
  }

  private static Sample union(List<Sample> inputs) {
    double weight = inputs.stream().mapToDouble(Sample::weight).max().orElseThrow();
    return new Sample(
        inputs.stream().flatMap(s -> s.spaced(Math.round(s.total() / weight)).stream()).toList(),
        inputs.stream().mapToDouble(Sample::total).sum(),
        inputs.stream().mapToInt(Sample::partitions).sum(),
        1,
        Sample.Partial.NONE,
        inputs.stream().map(Sample::fidelity).reduce(Fidelity::worse).orElseThrow());
  }
}
