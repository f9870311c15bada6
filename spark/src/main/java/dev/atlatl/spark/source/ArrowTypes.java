package dev.atlatl.spark.source;

import dev.atlatl.AtlatlException;
import dev.atlatl.lance.Blobs;
import dev.atlatl.lance.Extensions;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;

/** Maps Lance's Arrow types to Spark's and back. Metadata keeps what Spark has no type for. */
final class ArrowTypes {
  static final String DIMENSION_KEY = "arrow.fixed-size-list.size";

  private static final Map<DataType, ArrowType> PLAIN =
      Map.ofEntries(
          Map.entry(DataTypes.NullType, ArrowType.Null.INSTANCE),
          Map.entry(DataTypes.BooleanType, ArrowType.Bool.INSTANCE),
          Map.entry(DataTypes.ByteType, new ArrowType.Int(8, true)),
          Map.entry(DataTypes.ShortType, new ArrowType.Int(16, true)),
          Map.entry(DataTypes.IntegerType, new ArrowType.Int(32, true)),
          Map.entry(DataTypes.LongType, new ArrowType.Int(64, true)),
          Map.entry(
              DataTypes.FloatType, new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE)),
          Map.entry(
              DataTypes.DoubleType, new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE)),
          Map.entry(DataTypes.BinaryType, ArrowType.Binary.INSTANCE),
          Map.entry(DataTypes.DateType, new ArrowType.Date(DateUnit.DAY)),
          Map.entry(DataTypes.TimestampType, new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC")),
          Map.entry(
              DataTypes.TimestampNTZType, new ArrowType.Timestamp(TimeUnit.MICROSECOND, null)));

  private ArrowTypes() {}

  static StructType toSpark(Schema schema) {
    return new StructType(
        schema.getFields().stream().map(ArrowTypes::sparkField).toArray(StructField[]::new));
  }

  private static StructField sparkField(Field field) {
    MetadataBuilder metadata = new MetadataBuilder();
    if (Blobs.isBlob(field)) {
      metadata.putString(Blobs.ENCODING_KEY, "true");
    } else if (field.getType() instanceof ArrowType.FixedSizeList list) {
      metadata.putLong(DIMENSION_KEY, list.getListSize());
    }
    return new StructField(field.getName(), sparkType(field), field.isNullable(), metadata.build());
  }

  static DataType sparkType(Field field) {
    if (Blobs.isBlob(field)) {
      return DataTypes.BinaryType;
    } else if (Extensions.isJson(field)) {
      return DataTypes.StringType;
    } else if (Extensions.isBfloat16(field)) {
      return DataTypes.FloatType;
    }
    List<Field> children = field.getChildren();
    ArrowType type = field.getType();
    return switch (type.getTypeID()) {
      case Null -> DataTypes.NullType;
      case Bool -> DataTypes.BooleanType;
      case Int -> integer((ArrowType.Int) type);
      case FloatingPoint ->
          ((ArrowType.FloatingPoint) type).getPrecision() == FloatingPointPrecision.DOUBLE
              ? DataTypes.DoubleType
              : DataTypes.FloatType;
      case Utf8, LargeUtf8 -> DataTypes.StringType;
      case Binary, LargeBinary, FixedSizeBinary -> DataTypes.BinaryType;
      case Decimal -> decimal((ArrowType.Decimal) type);
      case Date -> DataTypes.DateType;
      case Timestamp ->
          ((ArrowType.Timestamp) type).getTimezone() == null
              ? DataTypes.TimestampNTZType
              : DataTypes.TimestampType;
      case Time, Duration -> DataTypes.createDayTimeIntervalType();
      case List, LargeList, FixedSizeList -> new ArrayType(sparkType(children.get(0)), true);
      case Struct -> toSpark(new Schema(children));
      case Map -> {
        List<Field> entry = children.get(0).getChildren();
        yield new MapType(sparkType(entry.get(0)), sparkType(entry.get(1)), true);
      }
      default ->
          throw new AtlatlException(
              "Spark has no type for the Lance column %s. Cast or drop it in Lance."
                  .formatted(field));
    };
  }

  /** An unsigned type becomes the next wider signed one. */
  private static DataType integer(ArrowType.Int type) {
    return switch (type.getBitWidth() * (type.getIsSigned() ? 1 : 2)) {
      case 8 -> DataTypes.ByteType;
      case 16 -> DataTypes.ShortType;
      case 32 -> DataTypes.IntegerType;
      case 64 -> DataTypes.LongType;
      default -> new DecimalType(20, 0);
    };
  }

  private static DataType decimal(ArrowType.Decimal type) {
    return type.getPrecision() > DecimalType.MAX_PRECISION() || type.getScale() < 0
        ? DataTypes.StringType
        : new DecimalType(type.getPrecision(), type.getScale());
  }

  /** Every column of a new table may hold null, as with Parquet. */
  static Schema toArrow(StructType schema) {
    return new Schema(Arrays.stream(schema.fields()).map(ArrowTypes::column).toList());
  }

  private static Field column(StructField field) {
    if (field.metadata().contains(Blobs.ENCODING_KEY)
        && field.dataType().equals(DataTypes.BinaryType)) {
      Map<String, String> blob = Map.of(Blobs.ENCODING_KEY, "true");
      return new Field(
          field.name(), new FieldType(true, ArrowType.LargeBinary.INSTANCE, null, blob), null);
    }
    return arrowField(field.name(), field.dataType(), field.metadata());
  }

  private static Field arrowField(String name, DataType type, Metadata metadata) {
    if (type instanceof UserDefinedType<?> custom) {
      return arrowField(name, custom.sqlType(), metadata);
    } else if (type instanceof StringType) {
      return Field.nullable(name, ArrowType.Utf8.INSTANCE);
    } else if (type instanceof DecimalType decimal) {
      return Field.nullable(name, new ArrowType.Decimal(decimal.precision(), decimal.scale(), 128));
    } else if (type instanceof DayTimeIntervalType) {
      return Field.nullable(name, new ArrowType.Duration(TimeUnit.MICROSECOND));
    } else if (type instanceof ArrayType array) {
      ArrowType list =
          metadata.contains(DIMENSION_KEY)
              ? new ArrowType.FixedSizeList((int) metadata.getLong(DIMENSION_KEY))
              : ArrowType.List.INSTANCE;
      Field item = arrowField("item", array.elementType(), Metadata.empty());
      return new Field(name, FieldType.nullable(list), List.of(item));
    } else if (type instanceof StructType struct) {
      List<Field> fields =
          Arrays.stream(struct.fields())
              .map(field -> arrowField(field.name(), field.dataType(), field.metadata()))
              .toList();
      return new Field(name, FieldType.nullable(ArrowType.Struct.INSTANCE), fields);
    } else if (type instanceof MapType map) {
      Field key = arrowField("key", map.keyType(), Metadata.empty());
      List<Field> pair =
          List.of(
              new Field("key", FieldType.notNullable(key.getType()), key.getChildren()),
              arrowField("value", map.valueType(), Metadata.empty()));
      Field entries = new Field("entries", FieldType.notNullable(ArrowType.Struct.INSTANCE), pair);
      return new Field(name, FieldType.nullable(new ArrowType.Map(false)), List.of(entries));
    } else if (PLAIN.containsKey(type)) {
      return Field.nullable(name, PLAIN.get(type));
    }
    throw new AtlatlException(
        "Lance has no type for %s, which is %s. Cast it, for example to a string."
            .formatted(name, type.sql()));
  }

  /** How many nanoseconds one step of a date or time type is; 0 for other types. */
  static long nanosPerStep(ArrowType type) {
    if (type instanceof ArrowType.Date date) {
      return date.getUnit() == DateUnit.DAY ? 86_400_000_000_000L : 1_000_000;
    } else if (type instanceof ArrowType.Timestamp time) {
      return nanos(time.getUnit());
    } else if (type instanceof ArrowType.Time time) {
      return nanos(time.getUnit());
    }
    return type instanceof ArrowType.Duration duration ? nanos(duration.getUnit()) : 0;
  }

  /** The same for the Spark type that such a type maps to: days or microseconds. */
  static long nanosPerSparkStep(ArrowType type) {
    return type instanceof ArrowType.Date ? 86_400_000_000_000L : 1000;
  }

  private static long nanos(TimeUnit unit) {
    return switch (unit) {
      case SECOND -> 1_000_000_000;
      case MILLISECOND -> 1_000_000;
      case MICROSECOND -> 1000;
      case NANOSECOND -> 1;
    };
  }
}
