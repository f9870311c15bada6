package dev.atlatl.spark.source;

import dev.atlatl.lance.TableVersion;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownFilters;
import org.apache.spark.sql.connector.read.SupportsPushDownLimit;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Takes the columns, filters and limit that Spark offers. Spark still applies the last two. */
final class LanceScanBuilder
    implements SupportsPushDownRequiredColumns, SupportsPushDownFilters, SupportsPushDownLimit {
  private final TableVersion version;
  private final StructType tableSchema;
  private StructType columns;
  private List<Filter> filters = List.of();
  private long limit = Long.MAX_VALUE;

  LanceScanBuilder(TableVersion version, StructType tableSchema) {
    this.version = version;
    this.tableSchema = tableSchema;
    this.columns = tableSchema;
  }

  /** Structs are read whole, whichever of their fields Spark asks for. */
  @Override
  public void pruneColumns(StructType required) {
    columns =
        new StructType(
            Arrays.stream(required.fields())
                .map(f -> RowColumns.NAMES.contains(f.name()) ? f : tableSchema.apply(f.name()))
                .toArray(StructField[]::new));
  }

  @Override
  public Filter[] pushFilters(Filter[] offered) {
    filters = Arrays.stream(offered).filter(new FilterSql(version.open())::pays).toList();
    return offered;
  }

  @Override
  public Filter[] pushedFilters() {
    return filters.toArray(Filter[]::new);
  }

  @Override
  public boolean pushLimit(int rows) {
    limit = rows;
    return true;
  }

  @Override
  public Scan build() {
    return LanceScan.plan(version, columns, filters, limit);
  }
}
