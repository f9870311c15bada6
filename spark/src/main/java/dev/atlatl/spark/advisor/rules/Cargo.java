package dev.atlatl.spark.advisor.rules;

import dev.atlatl.spark.advisor.cost.ColumnShare;
import dev.atlatl.spark.advisor.cost.Units;
import dev.atlatl.spark.advisor.plan.Column;
import dev.atlatl.spark.advisor.plan.Step;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Those columns of a shuffle that a rule would take out of it. */
record Cargo(Step shuffle, List<Column> columns, double share, double valueBytes) {
  /** Smaller columns are not worth naming. */
  private static final double MIN_COLUMN_SHARE = 0.05;

  /** A pool counts only if all of its columns qualify, since any one of them may be the big one. */
  static Optional<Cargo> of(Step shuffle, Evidence evidence, Predicate<Column> qualifies) {
    if (shuffle.isShared()) {
      return Optional.empty();
    }
    List<Column> all = shuffle.output().stream().distinct().toList();
    Predicate<Column> pooled = column -> evidence.costs().of(shuffle, column).pooled();
    boolean wholePool = all.stream().filter(pooled).allMatch(qualifies);
    double smallest = Math.min(MIN_COLUMN_SHARE, 0.5 / Math.max(1, all.size()));
    List<Column> columns =
        all.stream()
            .filter(column -> evidence.costs().of(shuffle, column).share() >= smallest)
            .filter(column -> pooled.test(column) ? wholePool : qualifies.test(column))
            .toList();
    List<ColumnShare> shares = columns.stream().map(c -> evidence.costs().of(shuffle, c)).toList();
    return Optional.of(
            new Cargo(
                shuffle,
                columns,
                shares.stream().mapToDouble(ColumnShare::share).sum(),
                shares.stream().mapToDouble(ColumnShare::valueBytes).sum()))
        .filter(cargo -> !columns.isEmpty());
  }

  long bytes() {
    return Math.round(share * shuffle.exchangedBytes());
  }

  List<String> names() {
    return columns.stream().map(Column::name).toList();
  }

  /** Such as: "html" fills about 98% of the 1.2 GiB shuffled for the join on id. */
  String describe() {
    return "%s %s about %s of the %s shuffled for the %s"
        .formatted(
            Code.strings(names()),
            columns.size() == 1 ? "fills" : "together fill",
            Units.percent(share),
            Units.bytes(shuffle.exchangedBytes()),
            shuffle.label());
  }
}
