package dev.atlatl.table;

import dev.atlatl.schema.Column;
import dev.atlatl.schema.ColumnType;
import dev.atlatl.schema.ColumnType.Kind;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.shard.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a shard's table: {@code id}, {@code vector}, and the stored ones. These keep their
 * names as far as every engine can take them, so each is a plain word. Part of the format.
 */
public record TableLayout(TableColumn id, TableColumn vector, List<TableColumn> stored) {

  public static TableLayout of(IndexSchema schema) {
    Set<String> taken = new HashSet<>(List.of("id", "vector", "rowid"));
    List<TableColumn> stored = new ArrayList<>();
    for (Column column : schema.stored()) {
      String name = column.name().replaceAll("\\W", "_").replaceFirst("^(?![a-zA-Z])", "c");
      while (!taken.add(name.toLowerCase(Locale.ROOT))) {
        name += "_";
      }
      stored.add(TableColumn.of(name, column.type()));
    }
    return new TableLayout(
        TableColumn.of("id", ColumnType.of(schema.hasStringIds() ? Kind.STRING : Kind.LONG)),
        new TableColumn(
            "vector", TableColumn.Form.VECTOR, ColumnType.list(ColumnType.of(Kind.FLOAT))),
        stored);
  }

  /** All columns but the vector: the id, then the stored ones. */
  public List<TableColumn> scalars() {
    return Stream.concat(Stream.of(id), stored.stream()).toList();
  }

  /** A row's plain values for {@link #scalars}. */
  public List<@Nullable Object> scalarsOf(Row row) throws IOException {
    List<@Nullable Object> values = new ArrayList<>();
    values.add(row.id());
    for (int i = 0; i < stored.size(); i++) {
      values.add(stored.get(i).toPlain(row.stored().get(i)));
    }
    return values;
  }
}
