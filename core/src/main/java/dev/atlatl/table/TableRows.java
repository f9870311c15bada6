package dev.atlatl.table;

import dev.atlatl.AtlatlException;
import dev.atlatl.filter.ColumnReader;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.shard.Row;
import dev.atlatl.snapshot.Shard;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads typed values from a table, in pages of bounded size. Row numbers always ascend. */
final class TableRows implements ColumnReader {
  private static final long PAGE_BYTES = 16 << 20;
  private static final int MAX_PAGE_ROWS = 8192;

  /** Reading so much takes about as long as asking the engine once more. */
  private static final long SMALL_READ_BYTES = 256 << 10;

  /** Takes one row. */
  interface Sink {
    void accept(int row, Object id, float[] vector, Map<String, @Nullable Object> payload);
  }

  private final ShardTable table;
  private final Shard shard;
  private final TableLayout layout;
  private final List<Column> stored;
  private final int pageRows;

  /** Sorted: the high half of each id's hash, then its row. Made for the first lookup. */
  private long @Nullable [] idIndex;

  TableRows(ShardTable table, IndexSchema schema, Shard shard) {
    this.table = table;
    this.shard = shard;
    this.layout = TableLayout.of(schema);
    this.stored = schema.stored();
    this.pageRows =
        (int) Math.max(1, Math.min(MAX_PAGE_ROWS, PAGE_BYTES * shard.rows() / shard.bytes()));
  }

  int count() {
    return Math.toIntExact(shard.rows());
  }

  boolean isSmallRead(int rows) {
    return (double) rows * shard.bytes() / shard.rows() <= SMALL_READ_BYTES;
  }

  /** The payload is the stored columns at these positions. */
  void scan(int[] rows, int[] positions, Sink sink) {
    List<TableColumn> columns = columnsAt(positions);
    int id = columns.size();
    Collections.addAll(columns, layout.id(), layout.vector());
    for (int from = 0; from < rows.length; from += pageRows) {
      int[] page = page(rows, from);
      @Nullable Object[][] values = read(columns, page);
      for (int i = 0; i < page.length; i++) {
        sink.accept(
            page[i],
            Objects.requireNonNull(values[id][i]),
            (float[]) Objects.requireNonNull(values[id + 1][i]),
            payload(positions, values, i));
      }
    }
  }

  /** For each row, the stored columns at these positions, of which there is at least one. */
  List<Map<String, @Nullable Object>> payloads(int[] rows, int[] positions) {
    List<TableColumn> columns = columnsAt(positions);
    List<Map<String, @Nullable Object>> payloads = new ArrayList<>();
    for (int from = 0; from < rows.length; from += pageRows) {
      @Nullable Object[][] values = read(columns, page(rows, from));
      for (int row = 0; row < values[0].length; row++) {
        payloads.add(payload(positions, values, row));
      }
    }
    return payloads;
  }

  /** The rows that have this id, and rarely others. */
  int[] mayHave(Object id) {
    long[] index = idIndex();
    long first = indexEntry(id, 0);
    int found = Arrays.binarySearch(index, first);
    return Arrays.stream(index, found < 0 ? -found - 1 : found, index.length)
        .takeWhile(entry -> entry >> Integer.SIZE == first >> Integer.SIZE)
        .mapToInt(entry -> (int) entry)
        .toArray();
  }

  @Override
  public IntFunction<@Nullable Object> column(int position) {
    TableColumn column = position == ID ? layout.id() : layout.stored().get(position);
    return new IntFunction<>() {
      private int first;
      private @Nullable Object[] page = new Object[0];

      @Override
      public @Nullable Object apply(int row) {
        if (row < first || row - first >= page.length) {
          first = row;
          int[] rows = IntStream.range(row, row + Math.min(pageRows, count() - row)).toArray();
          page = read(List.of(column), rows)[0];
        }
        return column.fromPlain(page[row - first]);
      }
    };
  }

  AtlatlException failure(IOException cause) {
    return new AtlatlException(
        "Cannot read the shard in %s: %s. `atlatl verify` checks its files."
            .formatted(shard.folder(), cause.getMessage()),
        cause);
  }

  private List<TableColumn> columnsAt(int[] positions) {
    return new ArrayList<>(Arrays.stream(positions).mapToObj(layout.stored()::get).toList());
  }

  private Map<String, @Nullable Object> payload(
      int[] positions, @Nullable Object[][] values, int row) {
    if (positions.length == 0) {
      return Map.of();
    }
    Map<String, @Nullable Object> payload = new LinkedHashMap<>();
    for (int i = 0; i < positions.length; i++) {
      payload.put(
          stored.get(positions[i]).name(),
          layout.stored().get(positions[i]).fromPlain(values[i][row]));
    }
    return Collections.unmodifiableMap(payload);
  }

  private synchronized long[] idIndex() {
    if (idIndex == null) {
      IntFunction<@Nullable Object> ids = column(ID);
      idIndex =
          IntStream.range(0, count())
              .mapToLong(row -> indexEntry(Objects.requireNonNull(ids.apply(row)), row))
              .sorted()
              .toArray();
    }
    return idIndex;
  }

  private static long indexEntry(Object id, int row) {
    return ((Row.hash(id) >> Integer.SIZE) << Integer.SIZE) | row;
  }

  private int[] page(int[] rows, int from) {
    return Arrays.copyOfRange(rows, from, from + Math.min(pageRows, rows.length - from));
  }

  private @Nullable Object[][] read(List<TableColumn> columns, int[] rows) {
    try {
      return table.read(columns, rows);
    } catch (IOException e) {
      throw failure(e);
    }
  }
}
