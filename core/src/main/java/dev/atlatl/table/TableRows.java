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

  /** Takes the id and vector of one row. */
  interface VectorSink {
    void accept(int row, Object id, float[] vector);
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

  void scan(int[] rows, VectorSink sink) {
    for (int from = 0; from < rows.length; from += pageRows) {
      int[] page = page(rows, from);
      @Nullable Object[][] values = read(List.of(layout.id(), layout.vector()), page);
      for (int i = 0; i < page.length; i++) {
        sink.accept(
            page[i],
            Objects.requireNonNull(values[0][i]),
            (float[]) Objects.requireNonNull(values[1][i]));
      }
    }
  }

  /** For each row, the stored columns at these positions, by name. */
  List<Map<String, @Nullable Object>> payloads(int[] rows, int[] positions) {
    if (positions.length == 0) {
      return Collections.nCopies(rows.length, Map.of());
    }
    int[] distinct = Arrays.stream(positions).distinct().toArray();
    List<TableColumn> columns = Arrays.stream(distinct).mapToObj(layout.stored()::get).toList();
    List<Map<String, @Nullable Object>> payloads = new ArrayList<>();
    for (int from = 0; from < rows.length; from += pageRows) {
      @Nullable Object[][] values = read(columns, page(rows, from));
      for (int row = 0; row < values[0].length; row++) {
        Map<String, @Nullable Object> payload = new LinkedHashMap<>();
        for (int i = 0; i < distinct.length; i++) {
          payload.put(stored.get(distinct[i]).name(), columns.get(i).fromPlain(values[i][row]));
        }
        payloads.add(Collections.unmodifiableMap(payload));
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
