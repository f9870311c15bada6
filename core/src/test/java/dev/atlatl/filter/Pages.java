package dev.atlatl.filter;

import dev.atlatl.Metric;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.ColumnType;
import dev.atlatl.schema.ColumnType.Kind;
import dev.atlatl.schema.IndexSchema;
import java.util.List;
import java.util.Map;

/** A schema with a column of every kind. */
final class Pages {
  static final IndexSchema SCHEMA =
      new IndexSchema(
          column("page", Kind.LONG),
          "embedding",
          2,
          Metric.L2,
          List.of(
              column("lang", Kind.STRING),
              column("year", Kind.INTEGER),
              column("score", Kind.FLOAT),
              new Column("price", ColumnType.decimal(30, 2)),
              column("day", Kind.DATE),
              column("seen", Kind.TIMESTAMP),
              column("live", Kind.BOOLEAN),
              column("hash", Kind.BINARY),
              new Column("tags", ColumnType.list(ColumnType.of(Kind.STRING))),
              new Column("meta", ColumnType.struct(List.of(column("depth", Kind.SHORT)))),
              new Column(
                  "counts",
                  ColumnType.map(ColumnType.of(Kind.STRING), ColumnType.of(Kind.INTEGER))),
              column("type", Kind.STRING),
              column("namespace", Kind.STRING),
              column("größe in m.", Kind.DOUBLE)),
          List.of(column("lang", Kind.STRING), column("tenant", Kind.LONG)));

  private Pages() {}

  static Column column(String name, Kind kind) {
    return new Column(name, ColumnType.of(kind));
  }

  /** Null in the columns that are not given. */
  static List<Object> row(Map<String, ?> values) {
    return SCHEMA.stored().stream().<Object>map(column -> values.get(column.name())).toList();
  }
}
