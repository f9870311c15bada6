package dev.atlatl.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataOutput;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Values as bytes: a byte that is 0 for null, then the value, big-endian. Part of the format. */
public final class ValueCodec {
  private ValueCodec() {}

  public static void write(ColumnType type, @Nullable Object value, DataOutput out)
      throws IOException {
    out.writeBoolean(value != null);
    if (value == null) {
      return;
    }
    switch (type.kind()) {
      case BOOLEAN -> out.writeBoolean((Boolean) value);
      case BYTE -> out.writeByte((Byte) value);
      case SHORT -> out.writeShort((Short) value);
      case INTEGER -> out.writeInt((Integer) value);
      case LONG -> out.writeLong((Long) value);
      case FLOAT -> out.writeFloat((Float) value);
      case DOUBLE -> out.writeDouble((Double) value);
      case STRING -> writeBytes(((String) value).getBytes(UTF_8), out);
      case BINARY -> writeBytes((byte[]) value, out);
      case DECIMAL ->
          writeBytes(
              ((BigDecimal) value).setScale(type.scale()).unscaledValue().toByteArray(), out);
      case DATE -> out.writeLong(((LocalDate) value).toEpochDay());
      case TIMESTAMP -> writeInstant((Instant) value, out);
      case TIMESTAMP_NTZ -> writeInstant(((LocalDateTime) value).toInstant(ZoneOffset.UTC), out);
      case LIST -> {
        out.writeInt(((List<?>) value).size());
        for (Object element : (List<?>) value) {
          write(type.field(0), element, out);
        }
      }
      case MAP -> {
        out.writeInt(((Map<?, ?>) value).size());
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
          write(type.field(0), entry.getKey(), out);
          write(type.field(1), entry.getValue(), out);
        }
      }
      case STRUCT -> {
        for (Column field : type.fields()) {
          write(field.type(), ((Map<?, ?>) value).get(field.name()), out);
        }
      }
      case VOID -> {}
    }
  }

  /** Reads one value and moves past it. */
  public static @Nullable Object read(ColumnType type, ByteBuffer in) {
    if (in.get() == 0) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN -> in.get() != 0;
      case BYTE -> in.get();
      case SHORT -> in.getShort();
      case INTEGER -> in.getInt();
      case LONG -> in.getLong();
      case FLOAT -> in.getFloat();
      case DOUBLE -> in.getDouble();
      case STRING -> new String(readBytes(in), UTF_8);
      case BINARY -> readBytes(in);
      case DECIMAL -> new BigDecimal(new BigInteger(readBytes(in)), type.scale());
      case DATE -> LocalDate.ofEpochDay(in.getLong());
      case TIMESTAMP -> readInstant(in);
      case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(readInstant(in), ZoneOffset.UTC);
      case LIST -> readList(type, in);
      case MAP -> readMap(type, in);
      case STRUCT -> readStruct(type, in);
      case VOID -> null;
    };
  }

  private static Object readList(ColumnType type, ByteBuffer in) {
    List<@Nullable Object> list = new ArrayList<>();
    for (int left = in.getInt(); left > 0; left--) {
      list.add(read(type.field(0), in));
    }
    return Collections.unmodifiableList(list);
  }

  private static Object readMap(ColumnType type, ByteBuffer in) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    for (int left = in.getInt(); left > 0; left--) {
      map.put(read(type.field(0), in), read(type.field(1), in));
    }
    return Collections.unmodifiableMap(map);
  }

  private static Object readStruct(ColumnType type, ByteBuffer in) {
    Map<String, @Nullable Object> struct = new LinkedHashMap<>();
    for (Column field : type.fields()) {
      struct.put(field.name(), read(field.type(), in));
    }
    return Collections.unmodifiableMap(struct);
  }

  private static void writeBytes(byte[] bytes, DataOutput out) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  private static byte[] readBytes(ByteBuffer in) {
    byte[] bytes = new byte[in.getInt()];
    in.get(bytes);
    return bytes;
  }

  private static void writeInstant(Instant instant, DataOutput out) throws IOException {
    out.writeLong(instant.getEpochSecond());
    out.writeInt(instant.getNano());
  }

  private static Instant readInstant(ByteBuffer in) {
    return Instant.ofEpochSecond(in.getLong(), in.getInt());
  }
}
