package dev.atlatl.lance;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.atlatl.storage.Storage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.Field;
import org.slf4j.LoggerFactory;

/**
 * Finds the strings and bytes that lie uncompressed in local files. A fetch reads those itself:
 * Lance takes five times as long, since it copies each value from thread to thread.
 */
final class PlainColumns {
  private static final int KEPT_PAGES = 250_000;

  private record Place(int fragment, String column) {}

  private record Stored(Path file, FileColumn column) {}

  private final OpenTable table;
  private final LoadingCache<Place, Optional<Stored>> found =
      Caffeine.newBuilder()
          .maximumWeight(KEPT_PAGES)
          .<Place, Optional<Stored>>weigher(
              (place, stored) -> 1 + stored.map(s -> s.column.pages().size()).orElse(0))
          .build(this::find);

  PlainColumns(OpenTable table) {
    this.table = table;
  }

  /** A guess for the whole table, from its first fragment. */
  boolean isPlain(String column) {
    return canBePlain(column)
        && table.fragments().stream()
            .findFirst()
            .flatMap(fragment -> found.get(new Place(fragment.getId(), column)))
            .filter(stored -> stored.column.pages().stream().allMatch(page -> page.plain() != null))
            .isPresent();
  }

  /** For ascending addresses of stored rows. Nothing unless all of them lie in plain pages. */
  Optional<PlainValues> at(long[] addresses, String column) {
    if (!canBePlain(column)) {
      return Optional.empty();
    }
    List<PlainValues.Row> rows = new ArrayList<>();
    Stored stored = null;
    for (int i = 0; i < addresses.length; i++) {
      int fragment = RowAddress.fragment(addresses[i]);
      if (i == 0 || fragment != RowAddress.fragment(addresses[i - 1])) {
        stored = found.get(new Place(fragment, column)).orElse(null);
      }
      if (stored == null) {
        return Optional.empty();
      }
      long row = RowAddress.offset(addresses[i]);
      Page page = stored.column.pageOf(row);
      if (page.index() == null || page.plain() == null) {
        return Optional.empty();
      }
      rows.add(new PlainValues.Row(stored.file, page.index(), page.plain(), row - page.first()));
    }
    return Optional.of(new PlainValues(column, addresses, rows));
  }

  private boolean canBePlain(String column) {
    if (table.version().location().isRemote() || RowAddress.isRowColumn(column)) {
      return false;
    }
    Field field = table.field(column);
    return switch (field.getType().getTypeID()) {
      case Utf8, LargeUtf8, Binary, LargeBinary ->
          field.getDictionary() == null && !Blobs.isBlob(field) && !Extensions.hasAny(field);
      default -> false;
    };
  }

  private Optional<Stored> find(Place place) {
    try (Storage storage = table.version().location().openStorage()) {
      return FileColumn.of(table, storage, table.fragment(place.fragment), place.column).stream()
          .findFirst()
          .map(column -> new Stored(storage.localPath(column.path()).orElseThrow(), column));
    } catch (RuntimeException e) {
      // If a file is missing or broken, Lance's read explains it.
      LoggerFactory.getLogger(PlainColumns.class)
          .info("Lance reads {} in {}: {}", place, table.version(), e.toString());
      return Optional.empty();
    }
  }
}
