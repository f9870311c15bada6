package dev.atlatl.cells;

import dev.atlatl.Entry;
import dev.atlatl.Hit;
import dev.atlatl.filter.ColumnReader;
import dev.atlatl.filter.Filter;
import dev.atlatl.filter.RowSet;
import dev.atlatl.filter.ShardFilter;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.shard.Request;
import dev.atlatl.shard.Scope;
import dev.atlatl.shard.ShardSearcher;
import dev.atlatl.vector.Distance;
import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One open shard. Only its regions' codes come to the heap, and leave when that runs short. */
final class CellsShard implements ShardSearcher {
  final int rows;
  final StoredVectors vectors;
  final StoredIds ids;

  private final ShardFilter filters;
  private final SectionFile file;
  private final List<Column> stored;
  private final StoredColumn[] columns;
  private final AtomicReferenceArray<@Nullable SoftReference<Region>> regions;

  CellsShard(Path folder, IndexSchema schema, int rows) throws IOException {
    this.rows = rows;
    file = new SectionFile(folder.resolve(CellsBackend.CELLS_FILE));
    vectors = StoredVectors.of(file, schema);
    ids = new StoredIds(file, schema, rows);
    stored = schema.stored();
    columns = new StoredColumn[stored.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new StoredColumn(file, columnSection(i), stored.get(i).type());
    }
    filters = new ShardFilter(schema, rows, this::column);
    regions = new AtomicReferenceArray<>(file.sectionCount());
  }

  static String columnSection(int position) {
    return "column" + position;
  }

  static String regionSection(int number) {
    return "region" + number;
  }

  /** Always exact: approximate searches cross shards, and are a {@link Probe}'s job. */
  @Override
  public List<Hit> search(Request request) {
    Nearest nearest =
        new Nearest(
            request,
            new Distance(vectors.metric(), request.vector()),
            new StoredVectors.Buffer(vectors.dim()));
    nearest.offerAll(this, matching(request.scope()));
    return nearest.hits(new Prefetch());
  }

  @Override
  public List<Entry> find(Object id, Scope scope) {
    Filter filter = scope.filter();
    List<Entry> found = new ArrayList<>();
    for (int row : ids.rowsOf(id)) {
      if (filter == null || filter.test(id, stored(row))) {
        float[] vector = vectors.get(row, new StoredVectors.Buffer(vectors.dim()));
        found.add(new Entry(id, vector, payload(row, scope.payload())));
      }
    }
    return found;
  }

  /** The rows in scope, or null for all. */
  @Nullable RowSet matching(Scope scope) {
    return scope.filter() == null ? null : filters.matching(scope.filter());
  }

  Region region(int number) {
    SoftReference<Region> loaded = regions.get(number);
    Region region = loaded == null ? null : loaded.get();
    if (region == null) {
      region = Region.read(file.read(regionSection(number)));
      regions.set(number, new SoftReference<>(region));
    }
    return region;
  }

  Map<String, @Nullable Object> payload(int row, int[] positions) {
    if (positions.length == 0) {
      return Map.of();
    }
    Map<String, @Nullable Object> payload = new LinkedHashMap<>(2 * positions.length);
    for (int position : positions) {
      payload.put(stored.get(position).name(), columns[position].get(row));
    }
    return payload;
  }

  private List<@Nullable Object> stored(int row) {
    return Arrays.stream(columns).<@Nullable Object>map(column -> column.get(row)).toList();
  }

  private IntFunction<@Nullable Object> column(int position) {
    return position == ColumnReader.ID ? ids::get : columns[position]::get;
  }

  @Override
  public void close() {
    file.close();
  }
}
