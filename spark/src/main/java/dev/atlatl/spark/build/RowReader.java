package dev.atlatl.spark.build;

import dev.atlatl.schema.Column;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.shard.Row;
import dev.atlatl.spark.values.BadValue;
import dev.atlatl.spark.values.SparkValues;
import dev.atlatl.spark.values.VectorReader;
import dev.atlatl.vector.Distance;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Reads and checks the rows of {@link InputColumns}.
 *
 * @param schema with dimension 0, any length passes
 * @param keys the context, or the explicit shard column
 */
record RowReader(IndexSchema schema, VectorReader vectors, List<Column> keys)
    implements Serializable {
  static final int ID = 0;
  static final int VECTOR = 1;
  static final int FIRST_KEY = 2;

  /** What routing needs of a valid row. */
  @SuppressWarnings("ArrayRecordComponent")
  record Keyed(Object id, float[] vector, List<@Nullable Object> keys) implements Serializable {}

  RowReader withDim(int dim) {
    return new RowReader(
        new IndexSchema(
            schema.id(), schema.vector(), dim, schema.metric(), schema.payload(), schema.context()),
        vectors,
        keys);
  }

  RowReader withVectors(VectorReader other) {
    return new RowReader(schema, other, keys);
  }

  /** How many columns {@link #keyed} reads. */
  int keyedColumns() {
    return FIRST_KEY + keys.size();
  }

  Keyed keyed(InternalRow row) throws BadValue {
    Object id = id(row);
    if (id == null) {
      throw new BadValue("a null id");
    }
    float[] vector = vectors.read(row, VECTOR);
    Optional<String> problem =
        Distance.problemWith(
            vector, schema.dim() == 0 ? vector.length : schema.dim(), schema.metric());
    if (problem.isPresent()) {
      throw new BadValue(problem.get());
    }
    return new Keyed(id, vector, values(row, FIRST_KEY, keys));
  }

  /** Empty for a bad row. */
  Optional<Keyed> ifValid(InternalRow row) {
    try {
      return Optional.of(keyed(row));
    } catch (BadValue e) {
      return Optional.empty();
    }
  }

  Row whole(Keyed keyed, InternalRow row) {
    List<@Nullable Object> stored = values(row, keyedColumns(), schema.payload());
    for (int i = 0; i < schema.context().size(); i++) {
      if (!schema.payload().contains(schema.context().get(i))) {
        stored.add(keyed.keys().get(i));
      }
    }
    return new Row(keyed.id(), keyed.vector(), stored);
  }

  List<@Nullable Object> context(Keyed row) {
    return schema.context().isEmpty() ? List.of() : row.keys();
  }

  /** A row as messages name it. */
  String name(InternalRow row, int partition, long position) {
    Object id = id(row);
    return id == null ? "Row " + (position + 1) + " of input partition " + partition : name(id);
  }

  String name(Object id) {
    return "Row " + schema.id().name() + "=" + id;
  }

  private @Nullable Object id(InternalRow row) {
    Object id = SparkValues.read(row, ID, schema.id().type());
    return id instanceof Number number ? (Object) number.longValue() : id;
  }

  private static List<@Nullable Object> values(InternalRow row, int first, List<Column> columns) {
    List<@Nullable Object> values = new ArrayList<>(columns.size());
    for (Column column : columns) {
      values.add(SparkValues.read(row, first + values.size(), column.type()));
    }
    return values;
  }
}
