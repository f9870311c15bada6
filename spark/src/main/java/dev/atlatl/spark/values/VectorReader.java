package dev.atlatl.spark.values;

import dev.atlatl.ConfigValidationException;
import java.io.Serializable;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;

/** Reads vectors from arrays of numbers, Spark ML vectors, or text such as "[0.1, 0.2]". */
public final class VectorReader implements Serializable {
  /** The most dimensions of a vector. */
  public static final int MAX_DIM = 65_536;

  private static final long serialVersionUID = 1;
  private static final List<String> ML_FIELDS = List.of("type", "size", "indices", "values");
  private static final Pattern SPACES = Pattern.compile("\\s+");

  private final DataType type;

  /** The column's name is for the message if its type holds no vectors. */
  public VectorReader(DataType given, String column) {
    type = given instanceof UserDefinedType<?> defined ? defined.sqlType() : given;
    boolean numbers = type instanceof ArrayType array && array.elementType() instanceof NumericType;
    boolean sparkMl =
        type instanceof StructType struct && List.of(struct.fieldNames()).equals(ML_FIELDS);
    if (!numbers && !sparkMl && !(type instanceof StringType)) {
      throw new ConfigValidationException(
          "Column '"
              + column
              + "' holds "
              + given.simpleString()
              + ". A vector is an array of numbers, a Spark ML vector, or text such as \"[0.1, 0.2]\".");
    }
  }

  public float[] read(InternalRow row, int at) throws BadValue {
    if (row.isNullAt(at)) {
      throw new BadValue("a null vector");
    } else if (type instanceof ArrayType array) {
      return fromArray(row.getArray(at), array.elementType());
    } else if (type instanceof StructType) {
      return fromSparkMl(row.getStruct(at, ML_FIELDS.size()));
    }
    return fromText(row.getUTF8String(at).toString());
  }

  private static float[] fromArray(ArrayData array, DataType element) throws BadValue {
    int length = checked(array.numElements());
    for (int i = 0; i < length; i++) {
      if (array.isNullAt(i)) {
        throw new BadValue("null at position " + i);
      }
    }
    if (element.equals(DataTypes.FloatType)) {
      return array.toFloatArray();
    }
    float[] vector = new float[length];
    boolean doubles = element.equals(DataTypes.DoubleType);
    for (int i = 0; i < length; i++) {
      vector[i] = doubles ? (float) array.getDouble(i) : toFloat(array.get(i, element));
    }
    return vector;
  }

  private static float toFloat(Object number) {
    return number instanceof Decimal decimal ? decimal.toFloat() : ((Number) number).floatValue();
  }

  private static float[] fromSparkMl(InternalRow struct) throws BadValue {
    boolean dense = struct.getByte(0) == 1;
    if (dense) {
      return fromArray(struct.getArray(3), DataTypes.DoubleType);
    }
    float[] vector = new float[checked(struct.getInt(1))];
    int[] positions = struct.getArray(2).toIntArray();
    double[] values = struct.getArray(3).toDoubleArray();
    for (int i = 0; i < positions.length; i++) {
      vector[positions[i]] = (float) values[i];
    }
    return vector;
  }

  /** Numbers between commas or spaces; or between semicolons, and then a comma is a point. */
  private static float[] fromText(String text) throws BadValue {
    String list = text.strip();
    if (list.length() >= 2
        && List.of("[]", "()", "{}")
            .contains("" + list.charAt(0) + list.charAt(list.length() - 1))) {
      list = list.substring(1, list.length() - 1).strip();
    }
    checked(Math.min(1, list.length()));
    String[] numbers =
        list.contains(";")
            ? list.replace(',', '.').split(";")
            : list.contains(",") ? list.split(",") : SPACES.split(list);
    float[] vector = new float[checked(numbers.length)];
    for (int i = 0; i < numbers.length; i++) {
      try {
        vector[i] = Float.parseFloat(numbers[i]);
      } catch (NumberFormatException e) {
        throw new BadValue(
            "'%.40s' at position %d, which is no number".formatted(numbers[i].strip(), i));
      }
    }
    return vector;
  }

  private static int checked(int length) throws BadValue {
    if (length < 1 || length > MAX_DIM) {
      throw new BadValue(
          length < 1 ? "an empty vector" : length + " dimensions, above the limit of " + MAX_DIM);
    }
    return length;
  }
}
