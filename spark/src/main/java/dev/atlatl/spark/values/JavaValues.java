package dev.atlatl.spark.values;

import dev.atlatl.schema.ColumnType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Turns the Java values of an index into Spark's internal values, as {@link SparkTypes} has it. */
public final class JavaValues {
  private JavaValues() {}

  /** An integer may be of any width, since an index has all integer ids as {@code Long}. */
  public static @Nullable Object toSpark(@Nullable Object value, ColumnType type) {
    if (value == null) {
      return null;
    }
    return switch (type.kind()) {
      case BYTE -> ((Number) value).byteValue();
      case SHORT -> ((Number) value).shortValue();
      case INTEGER -> ((Number) value).intValue();
      case BOOLEAN, LONG, FLOAT, DOUBLE, BINARY, VOID -> value;
      case STRING -> UTF8String.fromString((String) value);
      case DECIMAL -> Decimal.apply((BigDecimal) value, type.precision(), type.scale());
      case DATE -> DateTimeUtils.localDateToDays((LocalDate) value);
      case TIMESTAMP -> DateTimeUtils.instantToMicros((Instant) value);
      case TIMESTAMP_NTZ -> DateTimeUtils.localDateTimeToMicros((LocalDateTime) value);
      case LIST -> array((List<?>) value, type.field(0));
      case MAP ->
          new ArrayBasedMapData(
              array(((Map<?, ?>) value).keySet(), type.field(0)),
              array(((Map<?, ?>) value).values(), type.field(1)));
      case STRUCT ->
          new GenericInternalRow(
              type.fields().stream()
                  .map(field -> toSpark(((Map<?, ?>) value).get(field.name()), field.type()))
                  .toArray());
    };
  }

  private static ArrayData array(Collection<?> values, ColumnType element) {
    return new GenericArrayData(values.stream().map(value -> toSpark(value, element)).toArray());
  }
}
