package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.catalyst.Catalyst.list;
import static dev.atlatl.spark.catalyst.Catalyst.seq;
import static org.apache.spark.sql.functions.col;

import dev.atlatl.AtlatlException;
import dev.atlatl.ConfigValidationException;
import dev.atlatl.lance.BatchLimits;
import dev.atlatl.lance.RowAddress;
import dev.atlatl.lance.TableVersion;
import dev.atlatl.spark.catalyst.Catalyst;
import dev.atlatl.spark.source.LanceSource;
import dev.atlatl.spark.source.RowColumns;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Late fetch by hand, on one version of a table: read the light columns, work with them, and fetch
 * the heavy ones for the rows that remain. Immutable; a setting returns a copy.
 */
public final class LanceTable {
  private final Dataset<Row> table;
  private final TableVersion version;
  private final Settings settings;

  /** With 0 partitions, their number follows from the bytes to fetch. */
  private record Settings(String idColumn, boolean trustIds, int partitions, BatchLimits limits) {}

  private LanceTable(Dataset<Row> table, TableVersion version, Settings settings) {
    this.table = table;
    this.version = version;
    this.settings = settings;
  }

  /** Opens the latest version. */
  public static LanceTable open(SparkSession spark, String uri) {
    return open(spark, uri, Map.of());
  }

  public static LanceTable open(SparkSession spark, String uri, long version) {
    return open(spark, uri, Map.of("version", Long.toString(version)));
  }

  /** Takes the options of the data source: a version or tag, and storage options. */
  public static LanceTable open(SparkSession spark, String uri, Map<String, String> options) {
    Dataset<Row> table = spark.read().format(LanceSource.FORMAT).options(options).load(uri);
    TableVersion version = LanceSource.versionOf(table).orElseThrow();
    BatchLimits limits = BatchLimits.defaultFor(version.location());
    return new LanceTable(table, version, new Settings(RowAddress.ID_COLUMN, false, 0, limits));
  }

  public String uri() {
    return version.location().uri();
  }

  public long version() {
    return version.number();
  }

  public StructType schema() {
    return table.schema();
  }

  /**
   * The column that holds the row ids given to {@link #fetch}, if it is no longer {@code _rowid}.
   */
  public LanceTable idColumn(String name) {
    return with(new Settings(name, settings.trustIds, settings.partitions, settings.limits));
  }

  /** Accepts ids of unknown origin, such as from a CSV file. Ids of another table stay an error. */
  public LanceTable trustIds() {
    return with(new Settings(settings.idColumn, true, settings.partitions, settings.limits));
  }

  /** How many tasks fetch. */
  public LanceTable partitions(int count) {
    if (count < 1) {
      throw new ConfigValidationException("A fetch needs at least 1 partition, not " + count + ".");
    }
    return with(new Settings(settings.idColumn, settings.trustIds, count, settings.limits));
  }

  /** The most rows that a task fetches at once. */
  public LanceTable batchRows(int rows) {
    return with(new BatchLimits(rows, settings.limits.bytes()));
  }

  /** About how many bytes a task fetches at once. */
  public LanceTable batchBytes(long bytes) {
    return with(new BatchLimits(settings.limits.rows(), bytes));
  }

  private LanceTable with(BatchLimits limits) {
    return with(new Settings(settings.idColumn, settings.trustIds, settings.partitions, limits));
  }

  private LanceTable with(Settings changed) {
    return new LanceTable(table, version, changed);
  }

  /** These columns, then {@code _rowid}, and {@code _rowaddr} if the table has stable row ids. */
  public Dataset<Row> read(String... columns) {
    List<String> names = new ArrayList<>(List.of(columns));
    names.add(RowAddress.ID_COLUMN);
    if (version.open().hasStableRowIds()) {
      names.add(RowAddress.ADDRESS_COLUMN);
    }
    return table.select(names.stream().distinct().map(LanceTable::named).toArray(Column[]::new));
  }

  /**
   * Adds columns of the table to rows that hold its row ids. The result is in the order of the
   * table's files, which is the fastest to read. A null id gives nulls.
   *
   * @throws AtlatlException if the ids come from another table or version
   */
  public Dataset<Row> fetch(Dataset<Row> rows, String... columns) {
    StructType wanted = wanted(rows, columns);
    FetchSpec spec = FetchSpec.of(version, RowAddress.ID_COLUMN, wanted, settings.limits);
    checkOrigin(rows);
    // Ranges of addresses group the rows by fragment, and split a fragment that has many of them.
    boolean hasAddress = count(rows, RowAddress.ADDRESS_COLUMN) == 1;
    Column place = named(hasAddress ? RowAddress.ADDRESS_COLUMN : settings.idColumn);
    Dataset<Row> sorted =
        rows.repartitionByRange(tasks(rows, spec), place).sortWithinPartitions(place);

    LogicalPlan light = sorted.queryExecution().analyzed();
    List<Attribute> fetched =
        Arrays.stream(wanted.fields())
            .map(field -> Catalyst.attribute(field.name(), field.dataType(), field.metadata()))
            .toList();
    // Spark gives aliases new identities in a self-join, but not the columns of a foreign node.
    List<NamedExpression> results = new ArrayList<>(list(light.output()));
    fetched.forEach(column -> results.add(Catalyst.alias(column, column.name())));
    LateFetchStrategy.install(rows.sparkSession());
    return Catalyst.dataset(
        rows.sparkSession(),
        Catalyst.project(results, new LateFetch(spec, ids(sorted), seq(fetched), light)));
  }

  private StructType wanted(Dataset<Row> rows, String... columns) {
    if (columns.length == 0) {
      throw new ConfigValidationException("Name at least one column to fetch.");
    }
    StructField[] fields =
        Arrays.stream(columns).map(this::field).distinct().toArray(StructField[]::new);
    for (StructField field : fields) {
      if (count(rows, field.name()) > 0) {
        throw new ConfigValidationException(
            "The rows have a column %s already. Drop or rename it before the fetch."
                .formatted(field.name()));
      }
    }
    return new StructType(fields);
  }

  private StructField field(String name) {
    return matches(table, name).stream()
        .findFirst()
        .map(column -> schema().apply(column.name()))
        .orElseThrow(
            () ->
                new ConfigValidationException(
                    "The Lance table %s has no column %s. Its columns are %s."
                        .formatted(uri(), name, String.join(", ", table.columns()))));
  }

  private Attribute ids(Dataset<Row> rows) {
    List<Attribute> matches = matches(rows, settings.idColumn);
    if (matches.size() != 1 || !matches.get(0).dataType().equals(DataTypes.LongType)) {
      throw new ConfigValidationException(
          "A fetch needs exactly one bigint column %s, but the rows have %s. Keep that column from read(), or name another with idColumn()."
              .formatted(settings.idColumn, rows.schema().catalogString()));
    }
    return matches.get(0);
  }

  private void checkOrigin(Dataset<Row> rows) {
    String ours = RowColumns.origin(version);
    for (String origin : RowIdOrigin.in(rows.queryExecution().analyzed(), ids(rows)).toList()) {
      boolean unknown = origin.equals(RowIdOrigin.UNKNOWN);
      if (!origin.equals(ours) && !(unknown && settings.trustIds)) {
        throw new AtlatlException(
            "The row ids in %s come from %s, but this is %s, where they may name other rows. Read them from this table%s."
                .formatted(settings.idColumn, origin, ours, unknown ? ", or call trustIds()" : ""));
      }
    }
  }

  private int tasks(Dataset<Row> rows, FetchSpec spec) {
    if (settings.partitions > 0) {
      return settings.partitions;
    }
    double count =
        Math.min(
            (double) version.open().statistics().rows(),
            RowEstimates.of(rows.queryExecution().optimizedPlan()));
    long taskBytes = rows.sparkSession().sessionState().conf().filesMaxPartitionBytes();
    int cores = rows.sparkSession().sparkContext().defaultParallelism();
    return cores * (int) Math.max(1, Math.ceil(count * spec.rowBytes() / taskBytes / cores));
  }

  private static int count(Dataset<Row> rows, String name) {
    return matches(rows, name).size();
  }

  private static List<Attribute> matches(Dataset<Row> rows, String name) {
    var resolver = rows.sparkSession().sessionState().conf().resolver();
    return list(rows.queryExecution().analyzed().output()).stream()
        .filter(column -> (Boolean) resolver.apply(column.name(), name))
        .toList();
  }

  private static Column named(String name) {
    return col(QuotingUtils.quoteIdentifier(name));
  }
}
