package dev.atlatl.cli.output;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.SerializedString;
import dev.atlatl.Hit;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Typed values as JSON. Numbers keep every digit, bytes are Base64, times are ISO 8601, and NaN and
 * the infinities are strings.
 */
public final class Json {
  public static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
          .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
          .build();

  private static final SerializedString ID = new SerializedString("id");
  private static final SerializedString DISTANCE = new SerializedString("distance");
  private static final SerializedString PAYLOAD = new SerializedString("payload");

  private Json() {}

  /** An object with these names and values, in this order. More can be put in. */
  public static Map<String, @Nullable Object> object(@Nullable Object... namesAndValues) {
    Map<String, @Nullable Object> object = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      object.put(String.valueOf(namesAndValues[i]), namesAndValues[i + 1]);
    }
    return object;
  }

  /** A parser's complaint as a sentence, without its notes for programmers. */
  public static String problem(JsonProcessingException e) {
    String notes =
        "(?s)[ (]*(start marker|for \\w+ start|: enable `|: maybe a|not recognized as).*";
    return e.getOriginalMessage().replaceFirst(notes, "") + ".";
  }

  public static String text(@Nullable Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = FACTORY.createGenerator(text)) {
      write(json, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  public static void write(JsonGenerator json, @Nullable Object value) throws IOException {
    if (value == null) {
      json.writeNull();
    } else if (value instanceof Hit hit) {
      writeHit(json, hit);
    } else if (value instanceof String text) {
      json.writeString(text);
    } else if (value instanceof Number number) {
      writeNumber(json, number);
    } else if (value instanceof Bytes size) {
      json.writeNumber(size.count());
    } else if (value instanceof Boolean flag) {
      json.writeBoolean(flag);
    } else if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        json.writeFieldName(plain(entry.getKey()));
        write(json, entry.getValue());
      }
      json.writeEndObject();
    } else if (value instanceof Iterable<?> elements && !(value instanceof Path)) {
      json.writeStartArray();
      for (Object element : elements) {
        write(json, element);
      }
      json.writeEndArray();
    } else {
      json.writeString(plain(value));
    }
  }

  private static void writeHit(JsonGenerator json, Hit hit) throws IOException {
    json.writeStartObject();
    json.writeFieldName(ID);
    write(json, hit.id());
    json.writeFieldName(DISTANCE);
    json.writeNumber(hit.distance());
    json.writeFieldName(PAYLOAD);
    write(json, hit.payload());
    json.writeEndObject();
  }

  private static void writeNumber(JsonGenerator json, Number number) throws IOException {
    if (number instanceof Float single) {
      json.writeNumber(single);
    } else if (number instanceof Double wide) {
      json.writeNumber(wide);
    } else if (number instanceof BigDecimal decimal) {
      json.writeNumber(decimal);
    } else {
      json.writeNumber(number.longValue());
    }
  }

  /** A value as text, without quotes around it. */
  static String plain(@Nullable Object value) {
    if (value instanceof String text) {
      return text;
    } else if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    } else if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
    } else if (value instanceof Map || value instanceof Collection || value instanceof BigDecimal) {
      return text(value);
    }
    return String.valueOf(value);
  }
}
