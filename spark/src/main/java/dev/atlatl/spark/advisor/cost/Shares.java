package dev.atlatl.spark.advisor.cost;

import dev.atlatl.spark.advisor.plan.Column;
import dev.atlatl.spark.advisor.plan.Counters;
import dev.atlatl.spark.advisor.plan.Operator;
import dev.atlatl.spark.advisor.plan.PlanText;
import dev.atlatl.spark.advisor.plan.Query;
import dev.atlatl.spark.advisor.plan.Step;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Splits the bytes of one query's exchanges among their columns.
 *
 * <p>Without a sample it works from the measured width of a row. Spark's row format spends a bit
 * and an eight-byte slot on each column, and all the rest on the values of variable width.
 */
final class Shares {
  private static final int SLOT_BYTES = 8;

  /** People do not join, group or sort by long values. */
  private static final double SHORT_VALUE_BYTES = 32;

  private final TableWidths tables;
  private final Set<Long> keys;
  private final Map<Long, Double> learned = new HashMap<>();

  Shares(Query query, TableWidths tables) {
    this.tables = tables;
    this.keys =
        query
            .root()
            .tree()
            .flatMap(step -> step.keys().stream())
            .map(PlanText::withoutOrder)
            .filter(PlanText::isColumn)
            .flatMap(key -> PlanText.ids(key).stream())
            .collect(Collectors.toSet());
  }

  List<ColumnShare> of(Step exchange) {
    return exchange.columnCosts().size() == exchange.output().size()
        ? fromSample(exchange)
        : fromRowWidth(exchange);
  }

  private static List<ColumnShare> fromSample(Step exchange) {
    List<Counters.ColumnCost> costs = exchange.columnCosts();
    return IntStream.range(0, costs.size())
        .mapToObj(
            i ->
                new ColumnShare(
                    exchange.output().get(i).name(),
                    costs.get(i).share(),
                    costs.get(i).valueBytes(),
                    false))
        .toList();
  }

  private List<ColumnShare> fromRowWidth(Step exchange) {
    List<Column> columns = exchange.output();
    List<Column> variable = columns.stream().filter(c -> !c.fixedWidth()).distinct().toList();
    double slots = SLOT_BYTES * (columns.size() + Math.ceil(columns.size() / 64.0));
    Map<Long, Double> widths =
        variable.size() > 1 || exchange.is(Operator.BROADCAST)
            ? knownWidths(variable)
            : new HashMap<>();
    double values;
    if (exchange.is(Operator.BROADCAST)) {
      // A broadcast's size is that of a hash table, which says little about its rows.
      variable.forEach(c -> widths.putIfAbsent(c.id(), SHORT_VALUE_BYTES));
      values = sum(widths);
    } else {
      double rowBytes =
          (double) exchange.figure(Counters.RAW_BYTES) / Math.max(1, exchange.exchangedRows());
      values = Math.max(0, rowBytes - slots);
    }
    List<Column> pool = fit(variable, widths, values);
    if (exchange.is(Operator.SHUFFLE) && pool.size() <= 1 && exchange.exchangedRows() > 0) {
      widths.forEach(learned::putIfAbsent);
    }
    double all = SLOT_BYTES * columns.size() + values;
    return columns.stream()
        .map(
            column -> {
              double bytes = SLOT_BYTES + widths.getOrDefault(column.id(), 0.0);
              boolean pooled = pool.size() > 1 && pool.contains(column);
              return new ColumnShare(column.name(), bytes / all, bytes, pooled);
            })
        .toList();
  }

  private Map<Long, Double> knownWidths(List<Column> variable) {
    Map<Long, Double> widths = new HashMap<>();
    for (Column column : variable) {
      if (learned.containsKey(column.id())) {
        widths.put(column.id(), learned.get(column.id()));
      } else {
        tables.valueBytes(column).ifPresent(bytes -> widths.put(column.id(), bytes));
      }
    }
    return widths;
  }

  /** Makes the widths add up to the measured total. Returns the columns that got what was left. */
  private List<Column> fit(List<Column> variable, Map<Long, Double> widths, double total) {
    List<Column> unknown = variable.stream().filter(c -> !widths.containsKey(c.id())).toList();
    double known = sum(widths);
    if (known > 0 && (unknown.isEmpty() || known > total)) {
      widths.replaceAll((id, bytes) -> bytes * total / known);
    }
    List<Column> notKeys = unknown.stream().filter(c -> !keys.contains(c.id())).toList();
    List<Column> pool = notKeys.isEmpty() ? unknown : notKeys;
    double even = Math.max(0, total - sum(widths)) / Math.max(1, unknown.size());
    unknown.stream()
        .filter(column -> !pool.contains(column))
        .forEach(key -> widths.put(key.id(), Math.min(even, SHORT_VALUE_BYTES)));
    double left = Math.max(0, total - sum(widths));
    pool.forEach(column -> widths.put(column.id(), left / pool.size()));
    return pool;
  }

  private static double sum(Map<Long, Double> widths) {
    return widths.values().stream().mapToDouble(Double::doubleValue).sum();
  }
}
