package dev.atlatl.spark.values;

import dev.atlatl.schema.ColumnType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.jspecify.annotations.Nullable;

/** Reads Spark's internal values as the Java values of an index. They outlive their row. */
public final class SparkValues {
  private SparkValues() {}

  public static @Nullable Object read(SpecializedGetters row, int at, ColumnType type) {
    if (row.isNullAt(at)) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN -> row.getBoolean(at);
      case BYTE -> row.getByte(at);
      case SHORT -> row.getShort(at);
      case INTEGER -> row.getInt(at);
      case LONG -> row.getLong(at);
      case FLOAT -> row.getFloat(at);
      case DOUBLE -> row.getDouble(at);
      case STRING -> row.getUTF8String(at).toString();
      case DECIMAL -> row.getDecimal(at, type.precision(), type.scale()).toJavaBigDecimal();
      case BINARY -> row.getBinary(at);
      case DATE -> LocalDate.ofEpochDay(row.getInt(at));
      case TIMESTAMP -> instant(row.getLong(at));
      case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(instant(row.getLong(at)), ZoneOffset.UTC);
      case LIST -> list(row.getArray(at), type.field(0));
      case MAP -> map(row.getMap(at), type);
      case STRUCT -> struct(row.getStruct(at, type.fields().size()), type);
      case VOID -> null;
    };
  }

  private static Instant instant(long microseconds) {
    return Instant.EPOCH.plus(microseconds, ChronoUnit.MICROS);
  }

  private static List<@Nullable Object> list(ArrayData array, ColumnType element) {
    List<@Nullable Object> list = new ArrayList<>(array.numElements());
    for (int i = 0; i < array.numElements(); i++) {
      list.add(read(array, i, element));
    }
    return list;
  }

  private static Object map(MapData data, ColumnType type) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int i = 0; i < data.numElements(); i++) {
      map.put(read(data.keyArray(), i, type.field(0)), read(data.valueArray(), i, type.field(1)));
    }
    return map;
  }

  private static Object struct(InternalRow row, ColumnType type) {
    Map<String, @Nullable Object> struct = new LinkedHashMap<>();
    for (int i = 0; i < type.fields().size(); i++) {
      struct.put(type.fields().get(i).name(), read(row, i, type.field(i)));
    }
    return struct;
  }
}
