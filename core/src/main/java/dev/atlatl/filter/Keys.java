package dev.atlatl.filter;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Stored values in the form in which they are compared: a Boolean, Long, Double, BigDecimal, String
 * or Instant.
 */
final class Keys {
  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .append(DateTimeFormatter.ISO_LOCAL_DATE)
          .optionalStart()
          .appendLiteral('T')
          .append(DateTimeFormatter.ISO_LOCAL_TIME)
          .optionalStart()
          .appendOffsetId()
          .optionalEnd()
          .optionalEnd()
          .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
          .parseDefaulting(ChronoField.OFFSET_SECONDS, 0)
          .toFormatter(Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private Keys() {}

  static @Nullable Object of(@Nullable Object value) {
    if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
      return ((Number) value).longValue();
    } else if (value instanceof Float number) {
      // As it is printed, so that a stored 0.1f equals 0.1.
      return Double.parseDouble(number.toString()) + 0.0;
    } else if (value instanceof Double number) {
      return number + 0.0; // turns -0.0 into 0.0
    } else if (value instanceof LocalDate date) {
      return date.atStartOfDay().toInstant(ZoneOffset.UTC);
    } else if (value instanceof LocalDateTime time) {
      return time.toInstant(ZoneOffset.UTC);
    } else if (value instanceof byte[] bytes) {
      return new String(bytes, ISO_8859_1);
    } else if (value instanceof List || value instanceof Map) {
      return true; // these are only ever compared with null
    }
    return value;
  }

  /** Both are of one class, or one is a Long and the other a BigDecimal. */
  @SuppressWarnings("unchecked")
  static int compare(Object a, Object b) {
    return a.getClass() == b.getClass()
        ? ((Comparable<Object>) a).compareTo(b)
        : decimal(a).compareTo(decimal(b));
  }

  private static BigDecimal decimal(Object number) {
    return number instanceof Long whole ? BigDecimal.valueOf(whole) : (BigDecimal) number;
  }

  /** A date, with or without a time and an offset. UTC unless it says otherwise. */
  static Instant time(String text) {
    return OffsetDateTime.parse(text.replace(' ', 'T'), TIME).toInstant();
  }
}
