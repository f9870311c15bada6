package dev.atlatl.schema;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * The type of a column. Any value may be null.
 *
 * @param fields a struct's fields, a list's element, or a map's key and value
 * @param precision of a decimal, else 0
 * @param scale of a decimal, else 0
 */
public record ColumnType(Kind kind, List<Column> fields, int precision, int scale)
    implements Serializable {

  /** The first eight have the Java class of their name as values. */
  public enum Kind {
    BOOLEAN,
    BYTE,
    SHORT,
    INTEGER,
    LONG,
    FLOAT,
    DOUBLE,
    STRING,
    /** {@code BigDecimal}. */
    DECIMAL,
    /** {@code byte[]}. */
    BINARY,
    /** {@code LocalDate}. */
    DATE,
    /** {@code Instant}, in whole microseconds. */
    TIMESTAMP,
    /** {@code LocalDateTime}, in whole microseconds. */
    TIMESTAMP_NTZ,
    /** {@code List}. */
    LIST,
    /** {@code Map}, in the order of its entries. */
    MAP,
    /** {@code Map} from field name to value, in the order of the fields. */
    STRUCT,
    /** Always null. */
    VOID
  }

  public ColumnType {
    fields = fields == null ? List.of() : List.copyOf(fields);
  }

  public static ColumnType of(Kind kind) {
    return new ColumnType(kind, List.of(), 0, 0);
  }

  public static ColumnType decimal(int precision, int scale) {
    return new ColumnType(Kind.DECIMAL, List.of(), precision, scale);
  }

  public static ColumnType list(ColumnType element) {
    return new ColumnType(Kind.LIST, List.of(new Column("element", element)), 0, 0);
  }

  public static ColumnType map(ColumnType key, ColumnType value) {
    return new ColumnType(
        Kind.MAP, List.of(new Column("key", key), new Column("value", value)), 0, 0);
  }

  public static ColumnType struct(List<Column> fields) {
    return new ColumnType(Kind.STRUCT, fields, 0, 0);
  }

  /** The type of the field at this position. */
  public ColumnType field(int position) {
    return fields.get(position).type();
  }

  @Override
  public String toString() {
    return switch (kind) {
      case DECIMAL -> "decimal(" + precision + "," + scale + ")";
      case LIST -> "list<" + field(0) + ">";
      case MAP -> "map<" + field(0) + "," + field(1) + ">";
      case STRUCT ->
          fields.stream()
              .map(field -> field.name() + ":" + field.type())
              .collect(Collectors.joining(",", "struct<", ">"));
      default -> kind.name().toLowerCase(Locale.ROOT);
    };
  }
}
