package dev.atlatl.spark.source;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.lance.TableVersion;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** A table to read. A save asks for one too, before the table exists, so it opens on first use. */
final class SourceTable implements SupportsRead, SupportsMetadataColumns {
  private final SourceOptions options;
  private final @Nullable StructType givenSchema;
  private @Nullable TableVersion pinned;

  SourceTable(SourceOptions options, @Nullable StructType givenSchema) {
    this.options = options;
    this.givenSchema = givenSchema;
  }

  synchronized TableVersion pinned() {
    if (pinned == null) {
      pinned = options.findVersion();
    }
    return pinned;
  }

  @Override
  public String name() {
    return "lance " + options.location();
  }

  @Override
  @SuppressWarnings("deprecation")
  public StructType schema() {
    StructType schema = ArrowTypes.toSpark(pinned().open().schema());
    if (givenSchema != null && !givenSchema.catalogString().equals(schema.catalogString())) {
      throw new ConfigValidationException(
          "The Lance table has the schema %s. Load it without a schema, then select and cast."
              .formatted(schema.catalogString()));
    }
    return schema;
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return RowColumns.of(pinned());
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap ignored) {
    return new LanceScanBuilder(pinned(), schema());
  }

  /** Lets Spark use a cached DataFrame for a second load of the same version. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SourceTable table && pinned().equals(table.pinned());
  }

  @Override
  public int hashCode() {
    return pinned().hashCode();
  }
}
