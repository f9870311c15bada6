package dev.atlatl.lance.backend;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.atlatl.table.TableColumn;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.List;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.Float4Vector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.LargeVarBinaryVector;
import org.apache.arrow.vector.LargeVarCharVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.jspecify.annotations.Nullable;

/** The plain values of a shard's table, in Arrow. */
final class ArrowValues {
  private ArrowValues() {}

  static Field field(TableColumn column, int dim) {
    return switch (column.form()) {
      case INTEGER -> Field.nullable(column.name(), MinorType.BIGINT.getType());
      case REAL -> Field.nullable(column.name(), MinorType.FLOAT8.getType());
      case TEXT -> Field.nullable(column.name(), MinorType.LARGEVARCHAR.getType());
      case BYTES -> Field.nullable(column.name(), MinorType.LARGEVARBINARY.getType());
      case VECTOR ->
          new Field(
              column.name(),
              FieldType.nullable(new ArrowType.FixedSizeList(dim)),
              List.of(Field.nullable("item", MinorType.FLOAT4.getType())));
    };
  }

  static void set(FieldVector column, int row, @Nullable Object plain) {
    if (plain == null) {
      column.setNull(row);
    } else if (plain instanceof Long number) {
      ((BigIntVector) column).setSafe(row, number);
    } else if (plain instanceof Double number) {
      ((Float8Vector) column).setSafe(row, number);
    } else if (plain instanceof String text) {
      ((LargeVarCharVector) column).setSafe(row, text.getBytes(UTF_8));
    } else if (plain instanceof float[] vector) {
      FixedSizeListVector list = (FixedSizeListVector) column;
      list.setNotNull(row);
      Float4Vector items = (Float4Vector) list.getDataVector();
      for (int i = 0; i < vector.length; i++) {
        items.setSafe(row * vector.length + i, vector[i]);
      }
    } else {
      ((LargeVarBinaryVector) column).setSafe(row, (byte[]) plain);
    }
  }

  static @Nullable Object get(FieldVector column, int row) {
    if (column.isNull(row)) {
      return null;
    }
    if (column instanceof LargeVarCharVector text) {
      return new String(text.get(row), UTF_8);
    }
    if (column instanceof FixedSizeListVector list) {
      float[] vector = new float[list.getListSize()];
      int bytes = vector.length * Float.BYTES;
      FloatBuffer floats =
          list.getDataVector()
              .getDataBuffer()
              .nioBuffer((long) row * bytes, bytes)
              .order(ByteOrder.nativeOrder())
              .asFloatBuffer();
      floats.get(vector);
      return vector;
    }
    return column.getObject(row);
  }
}
