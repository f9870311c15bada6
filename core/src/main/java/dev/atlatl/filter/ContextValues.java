package dev.atlatl.filter;

import dev.atlatl.InvalidQueryException;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.ColumnType;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A context as it comes from a command line, JSON or Java, in the types of its columns. */
final class ContextValues {
  private static final int MAX_NUMBER_LENGTH = 100;

  private ContextValues() {}

  static List<@Nullable Object> convert(List<Column> columns, Map<String, ?> given) {
    List<@Nullable Object> values = new ArrayList<>(columns.size());
    for (Column column : columns) {
      if (given.size() != columns.size() || !given.containsKey(column.name())) {
        throw wrongKeys(columns, given);
      }
      Object value = given.get(column.name());
      try {
        values.add(value == null ? null : convert(column.type(), value));
      } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
        throw new InvalidQueryException(
            "The context column '%s' holds values of type %s, and '%s' is not one."
                .formatted(column.name(), column.type(), Syntax.shorten(value.toString())));
      }
    }
    if (columns.isEmpty() && !given.isEmpty()) {
      throw new InvalidQueryException(
          "This index has no context columns. Leave the context out, or use a filter.");
    }
    return values;
  }

  private static InvalidQueryException wrongKeys(List<Column> columns, Map<String, ?> given) {
    return new InvalidQueryException(
        "A context must give exactly the columns %s, but this one gives %s."
            .formatted(
                columns.stream().map(Column::name).toList(),
                Syntax.shorten(given.keySet().toString())));
  }

  private static Object convert(ColumnType type, Object value) {
    if (value instanceof Map || value instanceof Iterable) {
      throw new IllegalArgumentException();
    }
    String text = value.toString();
    return switch (type.kind()) {
      case STRING -> text;
      case BOOLEAN ->
          switch (text.toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException();
          };
      case BYTE -> number(text).byteValueExact();
      case SHORT -> number(text).shortValueExact();
      case INTEGER -> number(text).intValueExact();
      case LONG -> number(text).longValueExact();
      case FLOAT -> Float.valueOf(text);
      case DOUBLE -> Double.valueOf(text);
      case DECIMAL -> number(text);
      case BINARY -> value instanceof byte[] bytes ? bytes : Base64.getDecoder().decode(text);
      case DATE -> LocalDate.parse(text);
      case TIMESTAMP -> Keys.time(text);
      case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(Keys.time(text), ZoneOffset.UTC);
      case LIST, MAP, STRUCT, VOID -> throw new IllegalArgumentException();
    };
  }

  private static BigDecimal number(String text) {
    if (text.length() > MAX_NUMBER_LENGTH) {
      throw new NumberFormatException();
    }
    return new BigDecimal(text);
  }
}
