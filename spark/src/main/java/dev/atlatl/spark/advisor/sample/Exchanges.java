package dev.atlatl.spark.advisor.sample;

import dev.atlatl.spark.advisor.plan.Counters;
import dev.atlatl.spark.advisor.plan.PlanText;
import dev.atlatl.spark.advisor.plan.Secrets;
import dev.atlatl.spark.advisor.plan.Stage;
import dev.atlatl.spark.catalyst.Catalyst;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.SparkConf;
import org.apache.spark.io.CompressionCodec;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/**
 * Sizes an exchange by writing its sample as Spark would. A column's share is what the sample
 * shrinks by without it, after compression.
 */
final class Exchanges {
  /** Each column means writing all the others again. This bounds the values written. */
  private static final long MAX_VALUES = 20_000_000;

  private static final int MIN_ROWS = 50;
  private static final int MIN_HOT_ROWS = 30;
  private static final int MAX_KEY_LENGTH = 40;

  private final SparkConf conf;
  private final Counters counters;
  private final List<Stage> stages = new ArrayList<>();

  Exchanges(SparkConf conf, Counters counters) {
    this.conf = conf;
    this.counters = counters;
  }

  /** The stages that would read the shuffles, where the sample is enough to tell their balance. */
  List<Stage> stages() {
    return stages;
  }

  void estimate(SparkPlan exchange, Sample sample) {
    List<Attribute> columns = Catalyst.list(exchange.output());
    long affordable = MAX_VALUES / Math.max(1, (long) columns.size() * columns.size());
    Map<Integer, List<UnsafeRow>> partitions =
        partition(exchange, sample.spaced(Math.max(MIN_ROWS, affordable)));
    List<UnsafeRow> rows = partitions.values().stream().flatMap(List::stream).toList();
    boolean compressed =
        exchange instanceof ShuffleExchangeExec && conf.getBoolean("spark.shuffle.compress", true);
    double rawBytes = rawBytes(rows);
    double bytes = written(rows, compressed);
    double[] saved = new double[columns.size()];
    double[] savedRaw = new double[columns.size()];
    for (int i = 0; i < columns.size(); i++) {
      List<Attribute> others = new ArrayList<>(columns);
      others.remove(i);
      List<UnsafeRow> narrower =
          rows.stream().map(Plans.evaluator(others, exchange.output())).toList();
      saved[i] = Math.max(0, bytes - written(narrower, compressed));
      savedRaw[i] = rawBytes - rawBytes(narrower);
    }
    double whole = Math.max(1, Math.max(bytes, Arrays.stream(saved).sum()));
    int count = Math.max(1, rows.size());
    List<Counters.ColumnCost> costs = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      costs.add(new Counters.ColumnCost(saved[i] / whole, savedRaw[i] / count));
    }
    double weight = sample.total() / count;
    double growth = sample.partial().growth();
    Plans.counter(exchange, Counters.RAW_BYTES).ifPresent(id -> counters.setColumnCosts(id, costs));
    set(exchange, Counters.RAW_BYTES, rawBytes * weight * growth);
    set(exchange, Counters.BYTES_WRITTEN, bytes * weight * growth);
    set(exchange, Counters.ROWS_WRITTEN, sample.total());
    set(exchange, Counters.ROWS_READ, sample.total());
    if (sample.fidelity() != Sample.Fidelity.ROUGH && !rows.isEmpty()) {
      readers(exchange, partitions, weight, bytes / rawBytes).ifPresent(stages::add);
    }
  }

  void set(SparkPlan plan, String counter, double value) {
    Plans.counter(plan, counter).ifPresent(id -> counters.set(id, Math.round(value)));
  }

  private static Map<Integer, List<UnsafeRow>> partition(SparkPlan exchange, List<UnsafeRow> rows) {
    if (!(exchange.outputPartitioning() instanceof HashPartitioning hash)) {
      return Map.of(0, rows);
    }
    Function<InternalRow, UnsafeRow> partition =
        Plans.evaluator(List.of(hash.partitionIdExpression()), exchange.output());
    return rows.stream()
        .collect(
            Collectors.groupingBy(
                row -> partition.apply(row).getInt(0), TreeMap::new, Collectors.toList()));
  }

  private static Optional<Stage> readers(
      SparkPlan exchange,
      Map<Integer, List<UnsafeRow>> partitions,
      double weight,
      double compression) {
    Optional<Long> rowsRead = Plans.counter(exchange, Counters.ROWS_READ);
    boolean hashed = exchange.outputPartitioning() instanceof HashPartitioning;
    if (rowsRead.isEmpty() || (!hashed && exchange.outputPartitioning().numPartitions() > 1)) {
      return Optional.empty();
    }
    Stage stage = new Stage("the next stage");
    partitions.forEach(
        (partition, rows) -> {
          long count = Math.round(rows.size() * weight);
          long bytes = Math.round(rawBytes(rows) * weight * compression);
          stage.add(
              new Stage.Task(
                  partition, 0, 0, bytes, count, 0, 0, 0, Map.of(rowsRead.get(), count)));
        });
    if (!(exchange.outputPartitioning() instanceof HashPartitioning hash)) {
      return Optional.of(stage);
    }
    List<Expression> keys = Catalyst.list(hash.expressions());
    Map<UnsafeRow, Long> counts =
        partitions.getOrDefault(stage.hottest().partition(), List.of()).stream()
            .map(Plans.evaluator(keys, exchange.output()))
            .collect(Collectors.groupingBy(key -> key, Collectors.counting()));
    return counts.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .filter(hot -> hot.getValue() >= MIN_HOT_ROWS)
        .map(
            hot -> {
              stage.setHotKey(describe(hot.getKey(), keys));
              return stage;
            });
  }

  private static String describe(UnsafeRow key, List<Expression> keys) {
    List<String> values = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      Literal value = new Literal(key.get(i, keys.get(i).dataType()), keys.get(i).dataType());
      String name = PlanText.plain(keys.get(i).toString());
      values.add(
          StringUtils.abbreviate(
              Secrets.hide(name + " = " + value), name.length() + MAX_KEY_LENGTH));
    }
    return String.join(", ", values);
  }

  private static double rawBytes(List<UnsafeRow> rows) {
    return rows.stream().mapToLong(UnsafeRow::getSizeInBytes).sum();
  }

  private long written(List<UnsafeRow> rows, boolean compressed) {
    CountingOutputStream counter = new CountingOutputStream(OutputStream.nullOutputStream());
    OutputStream stream =
        compressed ? CompressionCodec.createCodec(conf).compressedOutputStream(counter) : counter;
    try (DataOutputStream out = new DataOutputStream(stream)) {
      for (UnsafeRow row : rows) {
        out.writeInt(row.getSizeInBytes());
        out.write(row.getBytes());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return counter.getByteCount();
  }
}
