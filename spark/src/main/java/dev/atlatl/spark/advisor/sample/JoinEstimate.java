package dev.atlatl.spark.advisor.sample;

import dev.atlatl.spark.advisor.sample.Sample.Fidelity;
import dev.atlatl.spark.catalyst.Catalyst;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;

/** Joins two samples where that says something, and otherwise assumes a foreign key. */
final class JoinEstimate {
  /** So many matches between two samples give a join's size to within about a fifth. */
  private static final int MIN_MATCHES = 30;

  private JoinEstimate() {}

  static Sample of(SparkPlan plan, BaseJoinExec join, List<Sample> inputs, Trial trial) {
    Sample left = inputs.get(0);
    Sample right = inputs.get(1);
    Sample larger = left.total() / left.kept() >= right.total() / right.kept() ? left : right;
    Sample smaller = larger.equals(left) ? right : left;
    String type = join.joinType().toString();
    boolean inner = type.equals("Inner") || type.equals("Cross");
    boolean exact =
        (right.isComplete() && (left.isComplete() || !type.matches("(Right|Full)Outer")))
            || (left.isComplete() && (inner || type.equals("RightOuter")));
    Fidelity fidelity = left.fidelity().worse(right.fidelity());
    if (fidelity != Fidelity.ROUGH && (exact || (inner && fidelity == Fidelity.UNIFORM))) {
      Optional<Reservoir.Draw> result = trial.run(plan, inputs);
      int enough = left.isComplete() && right.isComplete() ? 0 : exact ? 1 : MIN_MATCHES;
      if (result.isPresent() && result.get().count() >= enough) {
        double total = result.get().count() * left.weight() * right.weight();
        return larger
            .with(result.get().rows(), total)
            .keeping(Math.min(1, total / Math.max(1, larger.total())))
            .atBest(fidelity);
      }
    }
    // Two samples rarely share keys. Assume that each row of the larger table has one partner.
    double total;
    if (inner) {
      total =
          join.leftKeys().isEmpty()
              ? left.total() * right.total()
              : larger.total() * smaller.kept();
    } else {
      total =
          type.equals("RightOuter")
              ? right.total()
              : type.equals("FullOuter") ? larger.total() : left.total();
    }
    return larger.with(pairs(plan, left, right), total).atBest(Fidelity.ROUGH);
  }

  private static List<UnsafeRow> pairs(SparkPlan join, Sample left, Sample right) {
    int count = Math.min(left.rows().size(), right.rows().size());
    List<UnsafeRow> lefts = left.spaced(count);
    List<UnsafeRow> rights = right.spaced(count);
    return Plans.reshape(
        IntStream.range(0, count)
            .mapToObj(i -> new JoinedRow(lefts.get(i), rights.get(i)))
            .toList(),
        Catalyst.list(join.children()).stream()
            .flatMap(side -> Catalyst.list(side.output()).stream())
            .toList(),
        join.output());
  }
}
