package dev.atlatl.spark.source;

import static java.util.stream.Collectors.joining;

import dev.atlatl.lance.OpenTable;
import dev.atlatl.lance.RowAddress;
import dev.atlatl.lance.Slice;
import dev.atlatl.lance.TableStatistics;
import dev.atlatl.lance.TableVersion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Statistics;
import org.apache.spark.sql.connector.read.SupportsReportStatistics;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;

/**
 * A planned read of one version of a table.
 *
 * @param tasks the slices that each task reads
 * @param plannedRowBytes the size of a row that Spark plans with
 */
public record LanceScan(
    TableVersion version,
    StructType readSchema,
    List<Filter> filters,
    long limit,
    List<List<Slice>> tasks,
    double plannedRowBytes)
    implements Batch, SupportsReportStatistics {

  /** Sizes tasks by the settings that Spark uses for files. */
  static LanceScan plan(TableVersion version, StructType schema, List<Filter> filters, long limit) {
    OpenTable table = version.open();
    TableStatistics statistics = table.statistics();
    List<String> columns = storedColumns(schema);
    double rowBytes = statistics.rowBytes(columns);
    SQLConf conf = SQLConf.get();
    long bytesPerCore =
        (long) (statistics.rows() * rowBytes)
            / SparkSession.active().sparkContext().defaultParallelism();
    long openBytes = conf.filesOpenCostInBytes();
    long taskBytes = Math.min(conf.filesMaxPartitionBytes(), Math.max(openBytes, bytesPerCore));
    // Opening a fragment costs far less than opening a Parquet file.
    List<List<Slice>> tasks = Slice.plan(table, columns, taskBytes, openBytes / 16);
    boolean filtered = tasks.stream().flatMap(List::stream).allMatch(s -> s.takesFilter(table));
    return new LanceScan(
        version, schema, filtered ? filters : List.of(), limit, firstTasks(tasks, limit), rowBytes);
  }

  /** Spark pushes a limit only where there is no filter, so the first rows are enough. */
  private static List<List<Slice>> firstTasks(List<List<Slice>> tasks, long limit) {
    List<List<Slice>> needed = new ArrayList<>();
    long rows = 0;
    for (int i = 0; i < tasks.size() && rows < limit; i++) {
      needed.add(tasks.get(i));
      rows += tasks.get(i).stream().mapToLong(Slice::rows).sum();
    }
    return needed;
  }

  /** The names by which Lance knows the columns. */
  static List<String> storedColumns(StructType schema) {
    return Arrays.stream(schema.fieldNames())
        .map(name -> name.equals(RowColumns.FRAGMENT) ? RowAddress.ADDRESS_COLUMN : name)
        .distinct()
        .toList();
  }

  /**
   * The same rows with other columns. Tasks and planned size stay, so that Spark picks the same
   * joins and each row stays in its partition.
   */
  public LanceScan withColumns(StructType columns) {
    return new LanceScan(version, columns, filters, limit, tasks, plannedRowBytes);
  }

  /** The same scan in tasks that fit its columns, for where nothing depends on its partitions. */
  public LanceScan withFittingTasks() {
    LanceScan fitted = plan(version, readSchema, filters, limit);
    return new LanceScan(version, readSchema, fitted.filters, limit, fitted.tasks, plannedRowBytes);
  }

  /** The columns by which Lance itself drops rows. */
  public Set<String> filteredColumns() {
    return filters.stream()
        .flatMap(filter -> Arrays.stream(filter.v2references()))
        .map(path -> path[0])
        .collect(Collectors.toSet());
  }

  /** The rows before any filter. */
  public long rows() {
    return Math.min(limit, version.open().statistics().rows());
  }

  @Override
  public Statistics estimateStatistics() {
    return new Size(OptionalLong.of((long) (rows() * plannedRowBytes)), OptionalLong.of(rows()));
  }

  private record Size(OptionalLong sizeInBytes, OptionalLong numRows) implements Statistics {}

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.SUPPORTED;
  }

  @Override
  public InputPartition[] planInputPartitions() {
    List<String> columns = storedColumns(readSchema);
    OpenTable table = version.open();
    return tasks.stream()
        .map(slices -> slices.stream().map(s -> s.reading(columns, table)).toList())
        .map(ScanReader.Task::new)
        .toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    String filter = new FilterSql(version.open()).allOf(filters);
    return new ScanReader.Factory(version, readSchema, filter, limit);
  }

  @Override
  public String description() {
    TableStatistics statistics = version.open().statistics();
    String sizes =
        storedColumns(readSchema).stream()
            .map(name -> name + "=" + Math.round(statistics.valueBytes(name)))
            .collect(joining(", ", "[", "]"));
    return "Lance %s ReadSchema: %s ColumnBytes: %s PushedFilters: %s%s"
        .formatted(
            version,
            readSchema.catalogString(),
            sizes,
            filters,
            limit == Long.MAX_VALUE ? "" : " PushedLimit: " + limit);
  }

  @Override
  public String toString() {
    return description();
  }
}
