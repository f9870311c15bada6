package dev.atlatl.sqlite;

import static java.util.stream.Collectors.joining;

import dev.atlatl.schema.IndexSchema;
import dev.atlatl.shard.Row;
import dev.atlatl.shard.ShardWriter;
import dev.atlatl.table.TableColumn;
import dev.atlatl.table.TableLayout;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/** Writes the vec0 table {@code vectors} and the table {@code items}, which share their rowids. */
final class SqliteWriter implements ShardWriter {
  /** vec0 keeps vectors in blobs of a chunk each, and reaches one by walking the blob's pages. */
  private static final int CHUNK_VECTORS = 128;

  private static final int PAGE_BYTES = 16 << 10;

  private final IndexSchema schema;
  private final TableLayout layout;
  private final Connection connection;
  private int rows;

  SqliteWriter(IndexSchema schema, Path file) throws IOException {
    this.schema = schema;
    this.layout = TableLayout.of(schema);
    // A failed attempt is thrown away whole, and a finished one is synced by its caller.
    SQLiteConfig config = new SQLiteConfig();
    config.setSynchronous(SQLiteConfig.SynchronousMode.OFF);
    config.setJournalMode(SQLiteConfig.JournalMode.OFF);
    config.setPageSize(PAGE_BYTES);
    config.setGetGeneratedKeys(false);
    try {
      connection = Vec0.connect(file.toUri().toString(), config);
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  @Override
  public void write(List<Row> batch) throws IOException {
    try {
      if (rows == 0) {
        createTables();
      }
      insert(batch);
      connection.commit();
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  @Override
  public void finish() throws IOException {
    close();
  }

  @Override
  public void close() throws IOException {
    try {
      connection.close();
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  private void createTables() throws SQLException {
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE VIRTUAL TABLE vectors USING vec0(vector float[%s] distance_metric=%s, chunk_size=%s)"
              .formatted(schema.dim(), schema.metric(), CHUNK_VECTORS));
      statement.execute(
          layout.scalars().stream()
              .map(SqliteWriter::definition)
              .collect(joining(", ", "CREATE TABLE items(rowid INTEGER PRIMARY KEY, ", ")")));
    }
  }

  private void insert(List<Row> batch) throws SQLException, IOException {
    try (PreparedStatement vectors =
            connection.prepareStatement("INSERT INTO vectors(rowid, vector) VALUES (?, ?)");
        PreparedStatement items =
            connection.prepareStatement(
                "INSERT INTO items VALUES (?" + ", ?".repeat(layout.scalars().size()) + ")")) {
      for (Row row : batch) {
        rows = Math.incrementExact(rows);
        vectors.setInt(1, rows);
        vectors.setBytes(2, Vec0.encode(row.vector()));
        vectors.executeUpdate();
        items.setInt(1, rows);
        List<@Nullable Object> values = layout.scalarsOf(row);
        for (int i = 0; i < values.size(); i++) {
          // SQLite would store NaN as null.
          boolean nan = values.get(i) instanceof Double number && number.isNaN();
          items.setObject(i + 2, nan ? "NaN" : values.get(i));
        }
        items.executeUpdate();
      }
    }
  }

  private static String definition(TableColumn column) {
    String type =
        switch (column.form()) {
          case INTEGER -> " INTEGER";
          case TEXT -> " TEXT";
          case BYTES, VECTOR -> " BLOB";
          // A REAL column would store -0.0 as 0.
          case REAL -> "";
        };
    return '"' + column.name() + '"' + type;
  }
}
