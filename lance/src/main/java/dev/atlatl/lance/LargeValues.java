package dev.atlatl.lance;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.atlatl.storage.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.lance.FragmentMetadata;
import org.lance.fragment.DataFile;
import org.lance.ipc.ScanOptions;
import org.lance.schema.LanceField;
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
      for (int i = 0; i < addresses.length; i++) {
        Place place = new Place(RowAddress.fragment(addresses[i]), column);
        Long bytes = found.get(place).get(addresses[i]);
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
          : inFiles(fragment, fieldIds(place.column), limit);
    } catch (RuntimeException e) {
      // Lance gives no field ids for a schema with some rare types. A missing or broken file also
      // fails the read that follows, which explains it.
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

  private Map<Long, Long> inFiles(FragmentMetadata fragment, Set<Integer> fields, long limit) {
    Map<Long, Long> sizes = new HashMap<>();
    TableLocation location = table.version().location();
    try (Storage storage = Storage.open(location.uri(), location.storage())) {
      for (DataFile file : fragment.getFiles()) {
        Long fileBytes = file.getFileSizeBytes();
        // A clone's files lie in another table.
        if (fileBytes == null || file.getBaseId().isPresent()) {
          continue;
        }
        FileSizes stored =
            new FileSizes(storage, "data/" + file.getPath(), fileBytes, fragment.getPhysicalRows());
        int[] columns = file.getColumnIndices();
        IntStream.range(0, columns.length)
            .filter(i -> columns[i] >= 0 && fields.contains(file.getFields()[i]))
            .mapToObj(i -> stored.above(limit, columns[i]))
            .flatMap(above -> above.entrySet().stream())
            .forEach(
                row ->
                    sizes.merge(
                        RowAddress.of(fragment.getId(), row.getKey()), row.getValue(), Long::sum));
      }
    }
    return sizes;
  }

  private Set<Integer> fieldIds(String column) {
    return table.dataset().getLanceSchema().fields().stream()
        .filter(field -> field.getName().equals(column))
        .flatMap(LargeValues::withParts)
        .map(LanceField::getId)
        .collect(Collectors.toSet());
  }

  private static Stream<LanceField> withParts(LanceField field) {
    return Stream.concat(
        Stream.of(field), field.getChildren().stream().flatMap(LargeValues::withParts));
  }
}
