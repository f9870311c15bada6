package dev.atlatl.spark.source;

import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;

/** Views of vectors whose values are in other vectors. */
@SuppressWarnings("NullAway") // Spark's code expects null for a null.
final class NestedColumns {
  private NestedColumns() {}

  /** Lists, and maps, which Arrow keeps as lists of pairs. */
  static final class Lists extends ArrowColumn {
    private final Offsets offsets;
    private final ArrowColumn items;

    Lists(FieldVector vector, DataType type, DictionaryProvider dictionaries) {
      super(vector, type);
      DataType item =
          type instanceof MapType map
              ? new StructType().add("key", map.keyType()).add("value", map.valueType())
              : ((ArrayType) type).elementType();
      offsets = Offsets.of(vector);
      items = of(vector.getChildrenFromFields().get(0), item, dictionaries);
    }

    @Override
    public ColumnarArray getArray(int row) {
      return isNullAt(row)
          ? null
          : new ColumnarArray(items, (int) offsets.start(row), offsets.length(row));
    }

    @Override
    public ColumnarMap getMap(int row) {
      return isNullAt(row)
          ? null
          : new ColumnarMap(
              items.getChild(0), items.getChild(1), (int) offsets.start(row), offsets.length(row));
    }
  }

  static final class Structs extends ArrowColumn {
    private final List<ArrowColumn> fields;

    Structs(FieldVector vector, StructType type, DictionaryProvider dictionaries) {
      super(vector, type);
      List<FieldVector> children = vector.getChildrenFromFields();
      fields =
          IntStream.range(0, children.size())
              .mapToObj(i -> of(children.get(i), type.apply(i).dataType(), dictionaries))
              .toList();
    }

    @Override
    public ColumnVector getChild(int ordinal) {
      return fields.get(ordinal);
    }
  }

  /** A dictionary-encoded vector. */
  static final class Coded extends ArrowColumn {
    private final ArrowColumn codes;
    private final ArrowColumn values;

    Coded(FieldVector codes, ArrowColumn values) {
      super(codes, values.dataType());
      this.codes = new ScalarColumns.Integers(codes, DataTypes.IntegerType);
      this.values = values;
    }

    @Override
    public boolean isNullAt(int row) {
      return codes.isNullAt(row) || values.isNullAt(codes.getInt(row));
    }

    @Override
    public boolean hasNull() {
      return codes.hasNull() || values.hasNull();
    }

    @Override
    public boolean getBoolean(int row) {
      return values.getBoolean(codes.getInt(row));
    }

    @Override
    public long getLong(int row) {
      return values.getLong(codes.getInt(row));
    }

    @Override
    public float getFloat(int row) {
      return values.getFloat(codes.getInt(row));
    }

    @Override
    public double getDouble(int row) {
      return values.getDouble(codes.getInt(row));
    }

    @Override
    public Decimal getDecimal(int row, int precision, int scale) {
      return isNullAt(row) ? null : values.getDecimal(codes.getInt(row), precision, scale);
    }

    @Override
    public UTF8String getUTF8String(int row) {
      return isNullAt(row) ? null : values.getUTF8String(codes.getInt(row));
    }

    @Override
    public byte[] getBinary(int row) {
      return isNullAt(row) ? null : values.getBinary(codes.getInt(row));
    }
  }
}
