package dev.atlatl.spark.source;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.lance.Blobs;
import dev.atlatl.lance.Extensions;
import dev.atlatl.lance.TableLocation;
import dev.atlatl.lance.TableVersion;
import dev.atlatl.lance.TableWrite;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The target of one save. Spark matches the rows to its schema by name, with safe casts. */
final class SinkTable implements SupportsWrite {
  private final TableWrite write;
  private final StructType schema;
  private final int rowsPerFile;

  SinkTable(SourceOptions options, StructType rows) {
    if (options.namesVersion()) {
      throw new ConfigValidationException("A save makes a new version. Leave out version and tag.");
    }
    TableLocation location = options.location();
    Optional<TableVersion> current = location.findLatest();
    SaveMode mode = options.saveMode().orElseThrow();
    current.ifPresent(version -> checkExisting(version, mode, options));
    if (current.isPresent() && mode == SaveMode.Append) {
      checkWritable(current.get().open().schema().getFields());
      write = TableWrite.append(current.get());
      schema = ArrowTypes.toSpark(write.schema());
    } else {
      Schema stored = newSchema(rows, options);
      write =
          current.isPresent()
              ? TableWrite.overwrite(current.get(), stored)
              : TableWrite.create(location, stored, options.stableRowIds().orElse(false));
      schema = rows;
    }
    rowsPerFile = options.rowsPerFile();
  }

  private static void checkExisting(TableVersion current, SaveMode mode, SourceOptions options) {
    if (mode != SaveMode.Append && mode != SaveMode.Overwrite) {
      throw new ConfigValidationException(
          "The Lance table %s exists already. Save with the mode append or overwrite."
              .formatted(current.location()));
    }
    boolean stable = current.open().hasStableRowIds();
    if (options.stableRowIds().orElse(stable) != stable) {
      throw new ConfigValidationException(
          "The Lance table %s was created with stableRowIds=%s, which cannot change. Save to a new path."
              .formatted(current.location(), stable));
    }
  }

  private static void checkWritable(List<Field> fields) {
    for (Field field : fields) {
      if (field.getDictionary() != null || Extensions.isJson(field)) {
        throw ArrowSetters.unwritable(field);
      }
      checkWritable(field.getChildren());
    }
  }

  private static Schema newSchema(StructType rows, SourceOptions options) {
    StructField[] fields = rows.fields().clone();
    for (StructField field : fields) {
      if (RowColumns.NAMES.contains(field.name()) || field.name().matches("(?s).*[.`].*|")) {
        throw new ConfigValidationException(
            "A Lance column cannot be named '%s': %s are reserved, and a name cannot be empty or hold a dot or backtick. Rename or drop it."
                .formatted(field.name(), String.join(", ", RowColumns.NAMES)));
      }
    }
    options
        .vectorColumns()
        .forEach(
            (name, size) ->
                mark(fields, name, "array", m -> m.putLong(ArrowTypes.DIMENSION_KEY, size)));
    for (String name : options.blobColumns()) {
      mark(fields, name, "binary", metadata -> metadata.putString(Blobs.ENCODING_KEY, "true"));
    }
    List<Field> stored = ArrowTypes.toArrow(new StructType(fields)).getFields();
    return new Schema(options.compress() ? stored : uncompressed(stored));
  }

  private static List<Field> uncompressed(List<Field> fields) {
    List<Field> plain = new ArrayList<>();
    for (Field field : fields) {
      ArrowType type = field.getType();
      FieldType marked =
          type instanceof ArrowType.Utf8 || type instanceof ArrowType.Binary
              ? new FieldType(field.isNullable(), type, null, TableWrite.UNCOMPRESSED)
              : field.getFieldType();
      plain.add(new Field(field.getName(), marked, uncompressed(field.getChildren())));
    }
    return plain;
  }

  private static void mark(
      StructField[] fields, String name, String type, UnaryOperator<MetadataBuilder> mark) {
    for (int i = 0; i < fields.length; i++) {
      if (fields[i].name().equalsIgnoreCase(name) && fields[i].dataType().typeName().equals(type)) {
        fields[i] =
            new StructField(
                fields[i].name(),
                fields[i].dataType(),
                true,
                mark.apply(new MetadataBuilder()).build());
        return;
      }
    }
    throw new ConfigValidationException(
        "An option names %s, but the rows have no %s column of that name.".formatted(name, type));
  }

  @Override
  public String name() {
    return "lance " + write.location();
  }

  @Override
  @SuppressWarnings("deprecation")
  public StructType schema() {
    return schema;
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_WRITE);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    return new WriteBuilder() {
      @Override
      public Write build() {
        return new LanceWrite(write, rowsPerFile);
      }
    };
  }
}
