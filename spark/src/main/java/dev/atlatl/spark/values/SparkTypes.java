package dev.atlatl.spark.values;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.ColumnType;
import dev.atlatl.schema.ColumnType.Kind;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;

/** The Spark type of each column type, and back. */
public final class SparkTypes {
  private static final Map<Kind, DataType> PLAIN =
      Map.ofEntries(
          Map.entry(Kind.BOOLEAN, DataTypes.BooleanType),
          Map.entry(Kind.BYTE, DataTypes.ByteType),
          Map.entry(Kind.SHORT, DataTypes.ShortType),
          Map.entry(Kind.INTEGER, DataTypes.IntegerType),
          Map.entry(Kind.LONG, DataTypes.LongType),
          Map.entry(Kind.FLOAT, DataTypes.FloatType),
          Map.entry(Kind.DOUBLE, DataTypes.DoubleType),
          Map.entry(Kind.STRING, DataTypes.StringType),
          Map.entry(Kind.BINARY, DataTypes.BinaryType),
          Map.entry(Kind.DATE, DataTypes.DateType),
          Map.entry(Kind.TIMESTAMP, DataTypes.TimestampType),
          Map.entry(Kind.TIMESTAMP_NTZ, DataTypes.TimestampNTZType),
          Map.entry(Kind.VOID, DataTypes.NullType));

  private SparkTypes() {}

  /** The column's name is for the message if an index cannot hold its type. */
  public static ColumnType fromSpark(DataType type, String column) {
    if (type instanceof StringType) {
      return ColumnType.of(Kind.STRING);
    } else if (type instanceof DecimalType decimal) {
      return ColumnType.decimal(decimal.precision(), decimal.scale());
    } else if (type instanceof ArrayType array) {
      return ColumnType.list(fromSpark(array.elementType(), column));
    } else if (type instanceof MapType map) {
      return ColumnType.map(fromSpark(map.keyType(), column), fromSpark(map.valueType(), column));
    } else if (type instanceof UserDefinedType<?> defined) {
      return fromSpark(defined.sqlType(), column);
    } else if (type instanceof StructType struct) {
      if (Arrays.stream(struct.fieldNames()).distinct().count() < struct.size()) {
        throw new ConfigValidationException(
            "Column '"
                + column
                + "' has two fields of one name in "
                + type.simpleString()
                + ". Rename one.");
      }
      return ColumnType.struct(
          Arrays.stream(struct.fields())
              .map(field -> new Column(field.name(), fromSpark(field.dataType(), column)))
              .toList());
    }
    return PLAIN.entrySet().stream()
        .filter(plain -> plain.getValue().equals(type))
        .map(plain -> ColumnType.of(plain.getKey()))
        .findFirst()
        .orElseThrow(
            () ->
                new ConfigValidationException(
                    "Column '"
                        + column
                        + "' holds "
                        + type.simpleString()
                        + ", which an index cannot store. Cast it, for example to string."));
  }

  public static DataType toSpark(ColumnType type) {
    return switch (type.kind()) {
      case DECIMAL -> DataTypes.createDecimalType(type.precision(), type.scale());
      case LIST -> DataTypes.createArrayType(toSpark(type.field(0)));
      case MAP -> DataTypes.createMapType(toSpark(type.field(0)), toSpark(type.field(1)));
      case STRUCT ->
          DataTypes.createStructType(
              type.fields().stream()
                  .map(
                      field ->
                          DataTypes.createStructField(field.name(), toSpark(field.type()), true))
                  .toList());
      default -> Objects.requireNonNull(PLAIN.get(type.kind()));
    };
  }
}
