package dev.atlatl.cli.table;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * The types that a CSV column can have, narrowest first. A column gets one only if that loses
 * nothing: 007, 01/02/2024 and 1,234 stay text.
 */
enum CsvType {
  LONG(DataTypes.LongType, "0|-?[1-9]\\d{0,18}", Long::valueOf),
  DOUBLE(DataTypes.DoubleType, number("\\."), Double::valueOf),
  /** Only between semicolons, which is how spreadsheets save it. */
  DECIMAL_COMMA(DataTypes.DoubleType, number(","), text -> Double.valueOf(text.replace(',', '.'))),
  BOOLEAN(DataTypes.BooleanType, "(?i)true|false", Boolean::valueOf),
  DATE(DataTypes.DateType, "\\d{4}-\\d\\d-\\d\\d", LocalDate::parse),
  LOCAL_TIME(
      DataTypes.TimestampNTZType,
      "\\d{4}-\\d\\d-\\d\\d[T ][\\d:.]{5,15}",
      text -> LocalDateTime.parse(text.replace(' ', 'T'))),
  INSTANT(
      DataTypes.TimestampType,
      "\\d{4}-\\d\\d-\\d\\d[T ][\\d:.]{5,15}(Z|[-+][\\d:]+)",
      text -> OffsetDateTime.parse(text.replace(' ', 'T')).toInstant()),
  STRING(DataTypes.StringType, "", text -> text);

  /** Missing in a column of any type but text, where NA may be Namibia. */
  private static final Set<String> MISSING =
      Set.of("", "na", "n/a", "#n/a", "null", "none", "nan", "\\n");

  private static final Pattern PADDING = Pattern.compile("^\\h+|\\h+$");
  private static final int MAX_TYPED_LENGTH = 64;

  @SuppressWarnings("ImmutableEnumChecker")
  final DataType spark;

  private final Pattern shape;

  @SuppressWarnings("ImmutableEnumChecker")
  private final Function<String, Object> parser;

  CsvType(DataType spark, String shape, Function<String, Object> parser) {
    this.spark = spark;
    this.shape = Pattern.compile(shape);
    this.parser = parser;
  }

  /** Whole numbers too long for a double are not of this shape. */
  private static String number(String point) {
    return "-?((0|[1-9]\\d{0,14})(" + point + "\\d+)?|" + point + "\\d+)([eE][-+]?\\d{1,3})?";
  }

  /** Spreadsheets also pad with spaces that do not break. */
  static String trim(String cell) {
    return cell.length() > MAX_TYPED_LENGTH ? cell : PADDING.matcher(cell).replaceAll("");
  }

  static boolean isMissing(String trimmed) {
    return trimmed.length() <= 4 && MISSING.contains(trimmed.toLowerCase(Locale.ROOT));
  }

  boolean accepts(String trimmed) {
    if (this == STRING) {
      return true;
    }
    try {
      return shape.matcher(trimmed).matches() && parser.apply(trimmed) != null;
    } catch (NumberFormatException | DateTimeException e) {
      return false;
    }
  }

  @Nullable Object parse(String cell) {
    if (this == STRING) {
      return cell.isEmpty() ? null : cell;
    }
    String trimmed = trim(cell);
    return isMissing(trimmed) ? null : parser.apply(trimmed);
  }
}
