package dev.atlatl.spark.advisor.plan;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The figures of one query's operators, by counter id: reported by tasks, or estimated. */
public final class Counters {
  public static final String ROWS = "number of output rows";
  public static final String ROWS_WRITTEN = "shuffle records written";
  public static final String ROWS_READ = "records read";
  public static final String BYTES_WRITTEN = "shuffle bytes written";
  public static final String RAW_BYTES = "data size";
  public static final String SPILLED_BYTES = "spill size";
  public static final String FETCHED_BYTES = "fetched bytes";
  public static final String FILE_BYTES = "size of files read";
  static final Set<String> NAMES =
      Set.of(
          ROWS,
          ROWS_WRITTEN,
          ROWS_READ,
          BYTES_WRITTEN,
          RAW_BYTES,
          SPILLED_BYTES,
          FETCHED_BYTES,
          FILE_BYTES);

  /** A column's share of an exchange, and the size of its average value before compression. */
  public record ColumnCost(double share, double valueBytes) {}

  final Map<Long, Long> values = new HashMap<>();
  final Map<Long, List<ColumnCost>> columnCosts = new HashMap<>();
  final Set<Long> fixedWidthColumns = new HashSet<>();

  public void add(long counter, long value) {
    values.merge(counter, Math.max(0, value), Long::sum);
  }

  public void set(long counter, long value) {
    values.put(counter, Math.max(0, value));
  }

  /** Records the sampled columns of the exchange that has this counter of raw bytes. */
  public void setColumnCosts(long rawBytesCounter, List<ColumnCost> costs) {
    columnCosts.put(rawBytesCounter, costs);
  }

  public void markFixedWidth(long columnId) {
    fixedWidthColumns.add(columnId);
  }
}
