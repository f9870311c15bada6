package dev.atlatl.lance;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.atlatl.storage.Parallel;
import dev.atlatl.storage.Storage;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.lance.FragmentMetadata;
import org.lance.ipc.ScanOptions;
import org.slf4j.LoggerFactory;

/**
 * Finds the values that are far above their column's mean, without reading them. Lance cuts batches
 * by rows alone, so a call sized by the mean could hold any number of them.
 */
final class LargeValues {
  private static final int TIMES_THE_MEAN = 16;
  private static final int KEPT_VALUES = 250_000;

  private record Place(int fragment, String column) {}

  private final OpenTable table;

  /** Sizes by row address. */
  private final LoadingCache<Place, Map<Long, Long>> found =
      Caffeine.newBuilder()
          .maximumWeight(KEPT_VALUES)
          .<Place, Map<Long, Long>>weigher((place, sizes) -> 1 + sizes.size())
          .build(this::find);

  LargeValues(OpenTable table) {
    this.table = table;
  }

  /** Those of a fragment, by position among its live rows. */
  LargeRows in(int fragment, List<String> columns) {
    LargeRows rows = new LargeRows();
    long first = table.positions().first(fragment);
    for (String column : varying(columns)) {
      found
          .get(new Place(fragment, column))
          .forEach((address, bytes) -> rows.add(table.positions().of(address) - first, bytes));
    }
    return rows;
  }

  /** Those at some addresses, by position in the array. */
  LargeRows at(long[] addresses, List<String> columns) {
    LargeRows rows = new LargeRows();
    for (String column : varying(columns)) {
      // The cache may be too small to keep even these.
      Map<Integer, Map<Long, Long>> byFragment = new HashMap<>();
      for (int i = 0; i < addresses.length; i++) {
        Long bytes =
            byFragment
                .computeIfAbsent(
                    RowAddress.fragment(addresses[i]), id -> found.get(new Place(id, column)))
                .get(addresses[i]);
        if (bytes != null) {
          rows.add(i, bytes);
        }
      }
    }
    return rows;
  }

  private List<String> varying(List<String> columns) {
    return columns.stream().filter(table.statistics()::varies).toList();
  }

  private Map<Long, Long> find(Place place) {
    FragmentMetadata fragment = table.fragment(place.fragment);
    // On an object store a look takes a request for each page, so there it needs a reason.
    if (table.version().location().isRemote() && !table.statistics().missedBytes(fragment)) {
      return Map.of();
    }
    long limit =
        (long) (TIMES_THE_MEAN * table.statistics().rowBytes(List.of(place.column), fragment));
    try {
      return Blobs.isBlob(table.field(place.column))
          ? inBlobs(place, limit)
          : inFiles(fragment, place.column, limit);
    } catch (RuntimeException e) {
      // A missing or broken file also fails the read that follows, which explains it.
      LoggerFactory.getLogger(LargeValues.class)
          .info(
              "Batches of {} in {} go by the mean size: {}", place, table.version(), e.toString());
      return Map.of();
    }
  }

  private Map<Long, Long> inBlobs(Place place, long limit) {
    Map<Long, Long> sizes = new HashMap<>();
    Read.scan(
            table,
            List.of(place.column, RowAddress.ADDRESS_COLUMN),
            new ScanOptions.Builder().fragmentIds(List.of(place.fragment)))
        .forEach(
            batch -> {
              Blobs blobs = new Blobs(batch.column(place.column));
              long[] addresses = batch.longs(RowAddress.ADDRESS_COLUMN);
              IntStream.range(0, batch.rows())
                  .filter(row -> blobs.bytes(row) > limit)
                  .forEach(row -> sizes.put(addresses[row], blobs.bytes(row)));
            });
    return sizes;
  }

  private Map<Long, Long> inFiles(FragmentMetadata fragment, String column, long limit) {
    Map<Long, Long> sizes = new HashMap<>();
    try (Storage storage = table.version().location().openStorage()) {
      for (FileColumn stored : FileColumn.of(table, storage, fragment, column)) {
        List<Page> pages = stored.pages().stream().filter(page -> page.bytes() > limit).toList();
        for (var above : Parallel.map(pages, page -> inPage(storage, stored.path(), page, limit))) {
          above.forEach(
              (row, bytes) -> sizes.merge(RowAddress.of(fragment.getId(), row), bytes, Long::sum));
        }
      }
    }
    return sizes;
  }

  /** Sizes by row of the file. */
  private static Map<Long, Long> inPage(Storage storage, String path, Page page, long limit) {
    LongUnaryOperator starts = starts(storage, path, page);
    Map<Long, Long> sizes = new HashMap<>();
    long start = 0;
    for (long row = 0; row < page.rows(); row++) {
      long end = starts.applyAsLong(row + 1);
      if (end - start > limit) {
        sizes.put(page.first() + row, end - start);
      }
      start = end;
    }
    return sizes;
  }

  /** Where each row starts in a page. Without an index, the rows are taken for equal. */
  private static LongUnaryOperator starts(Storage storage, String path, Page page) {
    Page.Index index = page.index();
    if (index != null) {
      ByteBuffer entries =
          FileColumn.bytes(storage, path, index.at(), (page.rows() + 1) * index.width());
      LongUnaryOperator starts = row -> index.entry(entries, (int) row * index.width());
      if (starts.applyAsLong(page.rows()) == index.rowBytes()) {
        return starts;
      }
    }
    long mean = page.bytes() / Math.max(1, page.rows());
    return row -> row * mean;
  }
}
