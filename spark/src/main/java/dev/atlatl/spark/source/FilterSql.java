package dev.atlatl.spark.source;

import static java.util.stream.Collectors.joining;

import dev.atlatl.lance.Extensions;
import dev.atlatl.lance.OpenTable;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.sources.And;
import org.apache.spark.sql.sources.EqualTo;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.sources.GreaterThan;
import org.apache.spark.sql.sources.GreaterThanOrEqual;
import org.apache.spark.sql.sources.In;
import org.apache.spark.sql.sources.IsNotNull;
import org.apache.spark.sql.sources.IsNull;
import org.apache.spark.sql.sources.LessThan;
import org.apache.spark.sql.sources.LessThanOrEqual;
import org.apache.spark.sql.sources.Not;
import org.apache.spark.sql.sources.Or;
import org.apache.spark.sql.sources.StringStartsWith;
import org.jspecify.annotations.Nullable;

/** Puts a Spark filter into Lance's SQL, where it is sure to mean the same. */
final class FilterSql {
  /** Every task of a split fragment reads a filter's columns whole, so they must be light. */
  private static final int MAX_VALUE_BYTES = 256;

  /** Lance parses by recursion on a native stack, whose overflow would end the JVM. */
  private static final int MAX_DEPTH = 12;

  private final OpenTable table;

  FilterSql(OpenTable table) {
    this.table = table;
  }

  /** Spark adds IS NOT NULL beside most filters and joins. It seldom drops a row. */
  boolean pays(Filter filter) {
    return !(filter instanceof IsNotNull) && sql(filter, 0).isPresent();
  }

  @Nullable String allOf(List<Filter> filters) {
    return filters.isEmpty()
        ? null
        : filters.stream()
            .limit(MAX_DEPTH)
            .map(filter -> sql(filter, 0).orElseThrow())
            .collect(joining(" AND "));
  }

  private Optional<String> sql(Filter filter, int depth) {
    if (depth > MAX_DEPTH) {
      return Optional.empty();
    } else if (filter instanceof And and) {
      return combine(and.left(), " AND ", and.right(), depth);
    } else if (filter instanceof Or or) {
      return combine(or.left(), " OR ", or.right(), depth);
    } else if (filter instanceof Not not) {
      return sql(not.child(), depth + 1).map(inner -> "(NOT " + inner + ")");
    }
    return column(filter).flatMap(field -> test(filter, field)).map(test -> "(" + test + ")");
  }

  private Optional<String> combine(Filter left, String operator, Filter right, int depth) {
    return sql(left, depth + 1)
        .flatMap(first -> sql(right, depth + 1).map(last -> "(" + first + operator + last + ")"));
  }

  private Optional<Field> column(Filter filter) {
    String[][] paths = filter.v2references();
    if (paths.length != 1 || paths[0].length != 1 || paths[0][0].contains("`")) {
      return Optional.empty();
    }
    return table.schema().getFields().stream()
        .filter(field -> field.getName().equals(paths[0][0]))
        .filter(field -> !field.getType().isComplex() && field.getDictionary() == null)
        .filter(field -> !Extensions.hasAny(field))
        .filter(field -> !ArrowTypes.sparkType(field).typeName().equals("binary"))
        .filter(field -> table.statistics().valueBytes(field.getName()) <= MAX_VALUE_BYTES)
        .findFirst();
  }

  private static Optional<String> test(Filter filter, Field field) {
    String name = "`" + field.getName() + "`";
    Function<Object, Optional<String>> literal = value -> literal(field.getType(), value);
    // To Spark every NaN is the largest number. To Lance one with its sign bit set is the smallest.
    boolean floating = field.getType() instanceof ArrowType.FloatingPoint;
    String orNan = floating ? " OR isnan(" + name + ")" : "";
    String notNan = floating ? " AND NOT isnan(" + name + ")" : "";
    if (filter instanceof IsNull) {
      return Optional.of(name + " IS NULL");
    } else if (filter instanceof IsNotNull) {
      return Optional.of(name + " IS NOT NULL");
    } else if (filter instanceof EqualTo f) {
      return literal.apply(f.value()).map(value -> name + " = " + value);
    } else if (filter instanceof GreaterThan f) {
      return literal.apply(f.value()).map(value -> name + " > " + value + orNan);
    } else if (filter instanceof GreaterThanOrEqual f) {
      return literal.apply(f.value()).map(value -> name + " >= " + value + orNan);
    } else if (filter instanceof LessThan f) {
      return literal.apply(f.value()).map(value -> name + " < " + value + notNan);
    } else if (filter instanceof LessThanOrEqual f) {
      return literal.apply(f.value()).map(value -> name + " <= " + value + notNan);
    } else if (filter instanceof StringStartsWith f && !f.value().matches("(?s).*[%_\\\\].*")) {
      return literal.apply(f.value() + "%").map(value -> name + " LIKE " + value);
    } else if (filter instanceof In f && f.values().length > 0) {
      List<String> values =
          Arrays.stream(f.values()).flatMap(v -> literal.apply(v).stream()).toList();
      return Optional.of(name + " IN (" + String.join(", ", values) + ")")
          .filter(sql -> values.size() == f.values().length);
    }
    return Optional.empty();
  }

  private static Optional<String> literal(ArrowType type, @Nullable Object value) {
    if (value instanceof Boolean) {
      return Optional.of(value.toString());
    } else if (value instanceof String text) {
      // Lance's JNI layer cannot take NUL or emoji, and U+FFFD may stand for bytes that are no
      // text.
      boolean plain = text.codePoints().allMatch(letter -> letter > 0 && letter < 0xFFFD);
      return Optional.of("'" + text.replace("'", "''") + "'")
          .filter(sql -> plain && !(type instanceof ArrowType.Decimal));
    } else if (value instanceof Number number && type instanceof ArrowType.Int integer) {
      return Optional.of(number.toString())
          .filter(sql -> integer.getIsSigned() && number.longValue() != Long.MIN_VALUE);
    } else if (value instanceof Number number && type instanceof ArrowType.FloatingPoint floats) {
      // To Lance, -0.0 is below 0.0.
      double exact = number.doubleValue();
      return Optional.of(Double.toString(exact))
          .filter(sql -> floats.getPrecision() != FloatingPointPrecision.HALF)
          .filter(sql -> Double.isFinite(exact) && exact != 0);
    } else if (type instanceof ArrowType.Date date && date.getUnit() == DateUnit.DAY) {
      return Optional.ofNullable(value)
          .map(day -> LocalDate.ofEpochDay(DateTimeUtils.anyToDays(day)))
          .filter(day -> isOrdinary(day.getYear()))
          .map(day -> "date '" + day + "'");
    } else if (type instanceof ArrowType.Timestamp time && time.getUnit() == TimeUnit.MICROSECOND) {
      // The literal has no zone, so in a column of another zone it could mean another instant.
      return Optional.ofNullable(value)
          .filter(instant -> time.getTimezone() == null || time.getTimezone().equals("UTC"))
          .map(instant -> DateTimeUtils.microsToInstant(DateTimeUtils.anyToMicros(instant)))
          .map(instant -> instant.atOffset(ZoneOffset.UTC))
          .filter(utc -> isOrdinary(utc.getYear()))
          .map(utc -> "timestamp(6) '" + utc.format(DateTimeFormatter.ISO_LOCAL_DATE_TIME) + "'");
    }
    return Optional.empty();
  }

  /** Lance parses times by way of nanoseconds, which reach from 1677 to 2262. */
  private static boolean isOrdinary(int year) {
    return year > 1700 && year < 2200;
  }
}
