package dev.atlatl.cells;

import dev.atlatl.schema.IndexSchema;
import dev.atlatl.shard.Row;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A shard's ids by row, and its rows by id: sorted longs of an id's hash above its row. */
final class StoredIds {
  private static final String IDS = "ids";
  private static final String LOOKUP = "lookup";
  private static final long HASH_BITS = -1L << Integer.SIZE;

  private final MappedFile file;
  private final int rows;
  private final long lookup;
  private final long numbers;
  private final @Nullable StoredColumn strings;

  StoredIds(SectionFile file, IndexSchema schema, int rows) {
    this.file = file.bytes;
    this.rows = rows;
    lookup = file.start(LOOKUP);
    numbers = file.start(IDS);
    strings = schema.hasStringIds() ? new StoredColumn(file, IDS, schema.id().type()) : null;
  }

  Object get(int row) {
    return strings == null
        ? (Object) file.getLong(numbers + (long) row * Long.BYTES)
        : Objects.requireNonNull(strings.get(row));
  }

  void announce(int row, Prefetch prefetch) {
    if (strings == null) {
      file.announce(numbers + (long) row * Long.BYTES, 1, prefetch);
    }
  }

  List<Integer> rowsOf(Object id) {
    long hash = Row.hash(id) & HASH_BITS;
    int low = 0;
    for (int high = rows; low < high; ) {
      int middle = (low + high) >>> 1;
      if (entry(middle) < hash) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    List<Integer> found = new ArrayList<>();
    for (; low < rows && (entry(low) & HASH_BITS) == hash; low++) {
      if (get((int) entry(low)).equals(id)) {
        found.add((int) entry(low));
      }
    }
    return found;
  }

  private long entry(int position) {
    return file.getLong(lookup + (long) position * Long.BYTES);
  }

  static final class Writer implements Closeable {
    private final Spill lookup;
    private final Spill numbers;
    private final StoredColumn.@Nullable Writer strings;
    private final LongStream.Builder entries = LongStream.builder();

    Writer(Path folder, IndexSchema schema) throws IOException {
      lookup = new Spill(folder, LOOKUP);
      numbers = new Spill(folder, IDS);
      strings =
          schema.hasStringIds() ? new StoredColumn.Writer(folder, IDS, schema.id().type()) : null;
    }

    void add(Object id, int row) throws IOException {
      entries.add((Row.hash(id) & HASH_BITS) | row);
      if (strings == null) {
        numbers.writeLong((Long) id);
      } else {
        strings.add(id);
      }
    }

    void moveTo(SectionWriter file) throws IOException {
      for (PrimitiveIterator.OfLong sorted = entries.build().sorted().iterator();
          sorted.hasNext(); ) {
        lookup.writeLong(sorted.nextLong());
      }
      lookup.moveTo(file);
      numbers.moveTo(file);
      if (strings != null) {
        strings.moveTo(file);
      }
    }

    @Override
    public void close() throws IOException {
      try (numbers;
          strings) {
        lookup.close();
      }
    }
  }
}
