package dev.atlatl.spark.advisor.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One operator of a query, with its columns and figures. {@link PlanReader} fills it in. */
public final class Step {
  private final Operator operator;
  private final String name;
  final Map<String, Long> counterIds = new HashMap<>();
  final Map<String, Long> figures = new HashMap<>();
  final List<Step> children = new ArrayList<>();
  final List<Step> subqueries = new ArrayList<>();
  @Nullable Step parent;
  @Nullable Step original;
  @Nullable Source source;
  boolean shared;
  String mode = "";
  List<Column> output = List.of();
  List<Column> cachedColumns = List.of();
  List<String> keys = List.of();
  List<String> expressions = List.of();
  Map<Long, Long> renames = Map.of();
  List<Counters.ColumnCost> columnCosts = List.of();

  Step(Operator operator, String name) {
    this.operator = operator;
    this.name = name;
  }

  public Operator operator() {
    return operator;
  }

  public boolean is(Operator other) {
    return operator == other;
  }

  /** Spark's name for the operator. */
  public String name() {
    return name;
  }

  /** A join's type, an exchange's partitioning and origin, or "global" for such a sort. */
  public String mode() {
    return mode;
  }

  public List<Column> output() {
    return output;
  }

  /** For a cache scan, all the columns in the cache. */
  public List<Column> cachedColumns() {
    return cachedColumns;
  }

  /** What rows are partitioned, joined, grouped or sorted by. A join's left keys come first. */
  public List<String> keys() {
    return keys;
  }

  /** The keys for people to read, each once. */
  public List<String> keyNames() {
    return keys.stream().map(PlanText::plain).distinct().toList();
  }

  /** What the step computes or tests beside its keys. Columns that it only passes on are absent. */
  public List<String> expressions() {
    return expressions;
  }

  /** The id under which an input column leaves this step unchanged, if it does. */
  public Optional<Long> passesOn(long columnId) {
    return output.stream().anyMatch(column -> column.id() == columnId)
        ? Optional.of(columnId)
        : Optional.ofNullable(renames.get(columnId));
  }

  /** Whether an input column leaves this step both as itself and under another name. */
  public boolean copies(long columnId) {
    return renames.containsKey(columnId)
        && !passesOn(columnId).equals(Optional.of(renames.get(columnId)));
  }

  /** What a scan or a cache scan reads. */
  public Source source() {
    return Objects.requireNonNull(source, name);
  }

  /** For an exchange in a sampled plan, the cost of each column. Otherwise empty. */
  public List<Counters.ColumnCost> columnCosts() {
    return columnCosts;
  }

  /** For a reused exchange, the exchange whose output it reads. */
  public Optional<Step> original() {
    return Optional.ofNullable(original);
  }

  /** Whether another branch of the plan reads this step's rows too, through a reused exchange. */
  public boolean isShared() {
    return shared || ancestors().anyMatch(step -> step.shared);
  }

  public List<Step> children() {
    return children;
  }

  /** The children, then the subqueries. */
  public List<Step> inputs() {
    return Stream.concat(children.stream(), subqueries.stream()).toList();
  }

  /** The steps that this one's rows flow through, nearest first. */
  public Stream<Step> ancestors() {
    return Stream.iterate(parent, Objects::nonNull, step -> step.parent);
  }

  /** The nearest ancestor that is not of the kind to skip. */
  public Optional<Step> next(Predicate<Step> skip) {
    return ancestors().filter(skip.negate()).findFirst();
  }

  /** This step and all below it, parents first. */
  public Stream<Step> tree() {
    List<Step> steps = new ArrayList<>();
    addTo(steps);
    return steps.stream();
  }

  private void addTo(List<Step> steps) {
    steps.add(this);
    inputs().forEach(input -> input.addTo(steps));
  }

  /** The value of a counter that {@link Counters} names, or 0. */
  public long figure(String counter) {
    return figures.getOrDefault(counter, 0L);
  }

  /** Whether any task reported on this step. */
  public boolean ran() {
    return !figures.isEmpty();
  }

  /** The rows that left this step. Steps that count none pass on their children's. */
  public long rows() {
    if (is(Operator.SHUFFLE)) {
      long read = figure(Counters.ROWS_READ);
      return read > 0 ? read : figure(Counters.ROWS_WRITTEN);
    }
    if (original != null) {
      return original.exchangedRows();
    }
    return counterIds.containsKey(Counters.ROWS)
        ? figure(Counters.ROWS)
        : children.stream().mapToLong(Step::rows).sum();
  }

  /** The rows that an exchange wrote. */
  public long exchangedRows() {
    return figure(is(Operator.SHUFFLE) ? Counters.ROWS_WRITTEN : Counters.ROWS);
  }

  /** The compressed bytes that a shuffle wrote, or the memory that a broadcast takes. */
  public long exchangedBytes() {
    return figure(is(Operator.BROADCAST) ? Counters.RAW_BYTES : Counters.BYTES_WRITTEN);
  }

  /** Whether this is a shuffle that the job asked for by repartition or a hint. */
  public boolean isRepartition() {
    return is(Operator.SHUFFLE) && (mode.contains("REPARTITION") || mode.contains("REBALANCE"));
  }

  /** Whether this is the shuffle of a global sort, or a repartition by range. */
  public boolean isRangeShuffle() {
    return is(Operator.SHUFFLE) && mode.startsWith("range");
  }

  /** Whether this only puts rows in order for the step after it. */
  public boolean isPreparation() {
    return is(Operator.WINDOW_LIMIT) || (is(Operator.SORT) && mode.isEmpty());
  }

  /** Whether this is the first half of an aggregate, which runs before the shuffle. */
  public boolean isPartialAggregate() {
    return is(Operator.AGGREGATE)
        && (expressions.isEmpty()
            ? next(step -> step.isPreparation() || step.is(Operator.SHUFFLE))
                .filter(step -> step.is(Operator.AGGREGATE))
                .filter(step -> step.keyNames().equals(keyNames()))
                .isPresent()
            : expressions.get(0).matches("(?s)(partial|merge)_.*"));
  }

  /** Whether a limit may have stopped this step early, so that its counts say little. */
  public boolean isCutShort() {
    return ancestors()
        .takeWhile(step -> !step.operator.isExchange())
        .anyMatch(step -> step.is(Operator.LIMIT));
  }

  /** The shuffle that feeds this step directly, or through a sort, if there is one. */
  public Optional<Step> feedingShuffle() {
    return isPreparation()
        ? children.get(0).feedingShuffle()
        : Optional.of(this).filter(step -> step.is(Operator.SHUFFLE));
  }

  /** The operation in the words of the DataFrame API. For an exchange, the one that caused it. */
  public String operation() {
    return Wording.operation(this);
  }

  /** The operation with its keys, such as "join on id". */
  public String label() {
    return Wording.label(operation(), keyNames());
  }
}
