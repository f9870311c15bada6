package dev.atlatl.spark.advisor.cost;

import dev.atlatl.spark.advisor.plan.Column;
import dev.atlatl.spark.advisor.plan.Operator;
import dev.atlatl.spark.advisor.plan.Query;
import dev.atlatl.spark.advisor.plan.Step;
import dev.atlatl.spark.advisor.plan.Workload;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The figures of every exchange in a workload that moved rows. */
public final class Costs {
  /** The shuffles and then the broadcasts, each largest first. */
  public static final Comparator<Shuffle> ORDER =
      Comparator.comparing(Shuffle::broadcast).thenComparingLong(shuffle -> -shuffle.bytes());

  private final Map<Step, Shuffle> shuffles = new LinkedHashMap<>();

  public Costs(Workload workload, TableWidths tables) {
    for (Query query : workload.queries()) {
      Shares shares = new Shares(query, tables);
      // An exchange with few columns of unknown width tells those widths to the wider ones.
      query
          .root()
          .tree()
          .filter(step -> step.operator().isExchange() && step.ran())
          .sorted(
              Comparator.comparing((Step step) -> step.is(Operator.BROADCAST))
                  .thenComparingLong(Costs::variableColumns))
          .forEach(
              step ->
                  shuffles.put(
                      step,
                      new Shuffle(
                          query.id(),
                          step.is(Operator.BROADCAST),
                          step.operation(),
                          keys(step),
                          step.exchangedRows(),
                          step.exchangedBytes(),
                          workload.measured(),
                          !step.columnCosts().isEmpty(),
                          shares.of(step))));
    }
  }

  private static long variableColumns(Step step) {
    return step.output().stream().filter(column -> !column.fixedWidth()).count();
  }

  private static List<String> keys(Step exchange) {
    return exchange.is(Operator.BROADCAST)
        ? exchange.ancestors().findFirst().map(Step::keyNames).orElse(List.of())
        : exchange.keyNames();
  }

  public Optional<Shuffle> of(Step exchange) {
    return Optional.ofNullable(shuffles.get(exchange));
  }

  /** The share of one of an exchange's output columns. The exchange must have run. */
  public ColumnShare of(Step exchange, Column column) {
    Shuffle shuffle = Objects.requireNonNull(shuffles.get(exchange));
    return shuffle.columns().get(exchange.output().indexOf(column));
  }

  public List<Shuffle> all() {
    return shuffles.values().stream().sorted(ORDER).toList();
  }
}
