package dev.atlatl.spark.source;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.lance.TableVersion;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.connector.catalog.SessionConfigSupport;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Utils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The data source's entry. Spark makes a new one for each load or save.
 *
 * <p>Spark tells a DataSource V2 provider no save mode, and refuses its default one. So a save
 * first arrives at {@link #createRelation}, which starts the V2 write with the mode as an option.
 */
public class LanceSource
    implements SessionConfigSupport, DataSourceRegister, CreatableRelationProvider {
  public static final String FORMAT = "atlatl-lance";

  private static final String MASKED_OPTIONS = "spark.sql.redaction.options.regex";
  private static final String KEY_IDS = "|(?i)access.?key";

  private @Nullable SourceTable loaded;

  /** The version of the Lance table that a Dataset reads, if it reads exactly one. */
  public static Optional<TableVersion> versionOf(Dataset<?> rows) {
    List<TableVersion> versions =
        CollectionConverters.asJava(rows.queryExecution().analyzed().collectLeaves()).stream()
            .map(leaf -> leaf instanceof DataSourceV2Relation relation ? relation.table() : leaf)
            .filter(SourceTable.class::isInstance)
            .map(table -> ((SourceTable) table).pinned())
            .distinct()
            .toList();
    return versions.size() == 1 ? Optional.of(versions.get(0)) : Optional.empty();
  }

  @Override
  public String shortName() {
    return FORMAT;
  }

  @Override
  public String keyPrefix() {
    return FORMAT;
  }

  @Override
  public boolean supportsExternalMetadata() {
    return true;
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    loaded = new SourceTable(new SourceOptions(options), null);
    return loaded.schema();
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> map) {
    if (partitioning.length > 0) {
      throw new ConfigValidationException(
          "Lance tables have no partition columns. Leave out partitionBy, and sort the rows instead.");
    }
    hideKeyIds();
    SourceOptions options = new SourceOptions(map);
    if (options.saveMode().isPresent()) {
      return new SinkTable(options, schema);
    }
    return loaded != null ? loaded : new SourceTable(options, schema);
  }

  /**
   * A save prints its options in its plan. Spark masks secrets and tokens, but no access_key_id.
   */
  private static void hideKeyIds() {
    String masked = SQLConf.get().getConfString(MASKED_OPTIONS);
    if (!masked.endsWith(KEY_IDS)) {
      SQLConf.get().setConfString(MASKED_OPTIONS, masked + KEY_IDS);
    }
  }

  @Override
  public boolean supportsDataType(DataType type) {
    return true; // ArrowTypes refuses the others, and names the column.
  }

  @Override
  public BaseRelation createRelation(
      SQLContext context,
      SaveMode mode,
      scala.collection.immutable.Map<String, String> parameters,
      Dataset<Row> rows) {
    // On this path Spark leaves out the session's options.
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.putAll(
        CollectionConverters.asJava(DataSourceV2Utils.extractSessionConfigs(this, SQLConf.get())));
    options.putAll(CollectionConverters.asJava(parameters));
    if (mode != SaveMode.Ignore || new SourceOptions(options).location().findLatest().isEmpty()) {
      options.put(SourceOptions.SAVE_MODE, mode.name());
      rows.write().format(FORMAT).options(options).mode(SaveMode.Append).save();
    }
    return new BaseRelation() {
      @Override
      public SQLContext sqlContext() {
        return context;
      }

      @Override
      public StructType schema() {
        return rows.schema();
      }
    };
  }
}
