package dev.atlatl.sqlite;

import static java.util.stream.Collectors.joining;

import dev.atlatl.snapshot.Effort;
import dev.atlatl.table.ShardTable;
import dev.atlatl.table.TableColumn;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/**
 * Reads what {@link SqliteWriter} wrote, on one connection for each search. Row n has rowid n + 1.
 */
final class SqliteTable implements ShardTable {
  private static final int VEC0_MAX_K = 4096;

  private interface Reading<T> {
    T from(ResultSet result) throws SQLException;
  }

  private final Path file;
  private final Queue<Connection> idle =
      new ArrayBlockingQueue<>(2 * Runtime.getRuntime().availableProcessors());

  SqliteTable(Path file) throws IOException {
    this.file = file;
    try {
      idle.add(connect());
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  @Override
  public int maxNearest() {
    return VEC0_MAX_K;
  }

  @Override
  public int[] nearest(float[] query, int count, @Nullable Effort effort) throws IOException {
    return select(
        "SELECT rowid FROM vectors WHERE vector MATCH ? AND k = " + count,
        Vec0.encode(query),
        result -> {
          IntStream.Builder rows = IntStream.builder();
          while (result.next()) {
            rows.add(result.getInt(1) - 1);
          }
          return rows.build().toArray();
        });
  }

  @Override
  public @Nullable Object[][] read(List<TableColumn> columns, int[] rows) throws IOException {
    boolean vectors = columns.stream().anyMatch(column -> column.form() == TableColumn.Form.VECTOR);
    // A cross join keeps its order: the wanted rows, then a lookup of each.
    String sql =
        columns.stream()
                .map(
                    column ->
                        (column.form() == TableColumn.Form.VECTOR ? "v" : "i")
                            + ".\""
                            + column.name()
                            + '"')
                .collect(joining(", ", "SELECT ", " FROM json_each(?) wanted"))
            + " CROSS JOIN items i ON i.rowid = wanted.value + 1"
            + (vectors ? " CROSS JOIN vectors v ON v.rowid = i.rowid" : "");
    return select(
        sql,
        Arrays.toString(rows),
        result -> {
          @Nullable Object[][] values = new Object[columns.size()][rows.length];
          for (int row = 0; row < rows.length; row++) {
            if (!result.next()) {
              throw new SQLException(file + " lacks some of its rows");
            }
            for (int i = 0; i < values.length; i++) {
              values[i][row] = plain(columns.get(i), result.getObject(i + 1));
            }
          }
          return values;
        });
  }

  @Override
  public void close() throws IOException {
    try {
      for (Connection connection = idle.poll(); connection != null; connection = idle.poll()) {
        connection.close();
      }
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  private <T> T select(String sql, Object parameter, Reading<T> reading) throws IOException {
    try {
      Connection pooled = idle.poll();
      Connection connection = pooled == null ? connect() : pooled;
      try (PreparedStatement statement = connection.prepareStatement(sql)) {
        statement.setObject(1, parameter);
        return reading.from(statement.executeQuery());
      } finally {
        if (!idle.offer(connection)) {
          connection.close();
        }
      }
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  private Connection connect() throws IOException, SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(true);
    config.setPragma(SQLiteConfig.Pragma.MMAP_SIZE, Long.toString(Long.MAX_VALUE));
    return Vec0.connect(file.toUri() + "?immutable=1", config);
  }

  private static @Nullable Object plain(TableColumn column, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    return switch (column.form()) {
      case INTEGER -> ((Number) value).longValue();
      case REAL -> value instanceof String ? (Object) Double.NaN : value;
      case TEXT, BYTES -> value;
      case VECTOR -> Vec0.decode((byte[]) value);
    };
  }
}
