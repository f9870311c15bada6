package dev.atlatl.spark.source;

import dev.atlatl.lance.Batch;
import dev.atlatl.lance.RowAddress;
import java.util.Arrays;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.NullVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * An Arrow vector as Spark sees it, read in place. Spark's own view lacks the types that Lance
 * tables are made of: fixed-size lists, half floats, unsigned numbers and other time units.
 */
public class ArrowColumn extends ColumnVector {
  private final int nulls;
  private final boolean allNull;
  private final long validity;

  ArrowColumn(FieldVector vector, DataType type) {
    super(type);
    nulls = vector.getNullCount();
    allNull = vector instanceof NullVector;
    validity = allNull ? 0 : vector.getValidityBufferAddress();
  }

  /** A view of a batch's columns, valid until the batch is closed. */
  public static ColumnarBatch view(Batch batch, StructType columns) {
    return new ColumnarBatch(
        Arrays.stream(columns.fields()).map(f -> column(batch, f)).toArray(ColumnVector[]::new),
        batch.rows());
  }

  private static ArrowColumn column(Batch batch, StructField field) {
    return field.name().equals(RowColumns.FRAGMENT)
        ? new ScalarColumns.Fragments(batch.column(RowAddress.ADDRESS_COLUMN))
        : of(batch.column(field.name()), field.dataType(), batch.dictionaries());
  }

  static ArrowColumn of(FieldVector vector, DataType type, DictionaryProvider dictionaries) {
    if (vector.getField().getDictionary() != null) {
      FieldVector values =
          dictionaries.lookup(vector.getField().getDictionary().getId()).getVector();
      return new NestedColumns.Coded(vector, of(values, type, dictionaries));
    } else if (type instanceof ArrayType || type instanceof MapType) {
      return new NestedColumns.Lists(vector, type, dictionaries);
    } else if (type instanceof StructType struct) {
      return new NestedColumns.Structs(vector, struct, dictionaries);
    }
    return ScalarColumns.of(vector, type);
  }

  static boolean bit(long address, int index) {
    return (Platform.getByte(null, address + (index >> 3)) >> (index & 7) & 1) != 0;
  }

  @Override
  public boolean isNullAt(int row) {
    return nulls > 0 && (allNull || !bit(validity, row));
  }

  @Override
  public boolean hasNull() {
    return nulls > 0;
  }

  @Override
  public int numNulls() {
    return nulls;
  }

  @Override
  public void close() {}

  @Override
  public boolean getBoolean(int row) {
    throw otherType();
  }

  @Override
  public byte getByte(int row) {
    return (byte) getLong(row);
  }

  @Override
  public short getShort(int row) {
    return (short) getLong(row);
  }

  @Override
  public int getInt(int row) {
    return (int) getLong(row);
  }

  @Override
  public long getLong(int row) {
    throw otherType();
  }

  @Override
  public float getFloat(int row) {
    throw otherType();
  }

  @Override
  public double getDouble(int row) {
    throw otherType();
  }

  @Override
  public Decimal getDecimal(int row, int precision, int scale) {
    throw otherType();
  }

  @Override
  public UTF8String getUTF8String(int row) {
    throw otherType();
  }

  @Override
  public byte[] getBinary(int row) {
    throw otherType();
  }

  @Override
  public ColumnarArray getArray(int row) {
    throw otherType();
  }

  @Override
  public ColumnarMap getMap(int row) {
    throw otherType();
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    throw otherType();
  }

  private UnsupportedOperationException otherType() {
    return new UnsupportedOperationException("The column's type is " + type.catalogString());
  }
}
