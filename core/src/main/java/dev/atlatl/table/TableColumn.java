package dev.atlatl.table;

import dev.atlatl.schema.ColumnType;
import dev.atlatl.schema.ValueCodec;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/** A column whose values take a plain form that any engine stores unchanged. Part of the format. */
public record TableColumn(String name, Form form, ColumnType type) {
  /**
   * The plain values: {@code Long}, {@code Double}, {@code String}, {@code byte[]}, {@code
   * float[]}.
   */
  public enum Form {
    INTEGER,
    REAL,
    TEXT,
    BYTES,
    VECTOR
  }

  static TableColumn of(String name, ColumnType type) {
    Form form =
        switch (type.kind()) {
          case BOOLEAN, BYTE, SHORT, INTEGER, LONG, VOID -> Form.INTEGER;
          case FLOAT, DOUBLE -> Form.REAL;
          case STRING, DECIMAL, DATE, TIMESTAMP, TIMESTAMP_NTZ -> Form.TEXT;
          case BINARY, LIST, MAP, STRUCT -> Form.BYTES;
        };
    return new TableColumn(name, form, type);
  }

  public @Nullable Object toPlain(@Nullable Object value) throws IOException {
    if (value == null) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN -> (Boolean) value ? 1L : 0L;
      case BYTE, SHORT, INTEGER, LONG -> ((Number) value).longValue();
      case FLOAT, DOUBLE -> ((Number) value).doubleValue();
      case DECIMAL -> ((BigDecimal) value).setScale(type.scale()).toPlainString();
      case STRING, DATE, TIMESTAMP, TIMESTAMP_NTZ -> value.toString();
      case BINARY, VOID -> value;
      case LIST, MAP, STRUCT -> {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ValueCodec.write(type, value, new DataOutputStream(bytes));
        yield bytes.toByteArray();
      }
    };
  }

  @Nullable Object fromPlain(@Nullable Object plain) {
    if (plain == null || form == Form.VECTOR) {
      return plain;
    }
    return switch (type.kind()) {
      case BOOLEAN -> (Long) plain != 0;
      case BYTE -> ((Long) plain).byteValue();
      case SHORT -> ((Long) plain).shortValue();
      case INTEGER -> ((Long) plain).intValue();
      case FLOAT -> ((Double) plain).floatValue();
      case LONG, DOUBLE, STRING, BINARY, VOID -> plain;
      case DECIMAL -> new BigDecimal((String) plain);
      case DATE -> LocalDate.parse((String) plain);
      case TIMESTAMP -> Instant.parse((String) plain);
      case TIMESTAMP_NTZ -> LocalDateTime.parse((String) plain);
      case LIST, MAP, STRUCT -> ValueCodec.read(type, ByteBuffer.wrap((byte[]) plain));
    };
  }
}
