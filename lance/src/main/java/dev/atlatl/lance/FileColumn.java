package dev.atlatl.lance;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.atlatl.storage.Storage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.lance.FragmentMetadata;
import org.lance.fragment.DataFile;
import org.lance.schema.LanceField;

/**
 * The pages of one column of a data file of format 2. Lance's Java library does not list them, so
 * this reads the page table that Lance's {@code file2.proto} describes.
 *
 * @param path from the table's folder
 */
record FileColumn(String path, List<Page> pages) {
  private static final int FOOTER_BYTES = 40;
  private static final int FOOTER_COLUMN_TABLE = 8;
  private static final int COLUMN_ENTRY_BYTES = 16;
  private static final int COLUMN_PAGES = 2;

  /**
   * Those that hold a column of the table, or its parts, by row.
   *
   * @throws RuntimeException for a missing or broken file, and for a schema with one of the rare
   *     types for which Lance gives no field ids
   */
  static List<FileColumn> of(
      OpenTable table, Storage storage, FragmentMetadata fragment, String column) {
    Set<Integer> fields = fieldIds(table, column);
    List<FileColumn> found = new ArrayList<>();
    for (DataFile file : fragment.getFiles()) {
      Long fileBytes = file.getFileSizeBytes();
      // A clone's files lie in another table.
      if (fileBytes == null || file.getBaseId().isPresent()) {
        continue;
      }
      int[] positions = file.getColumnIndices();
      for (int i = 0; i < positions.length; i++) {
        if (positions[i] >= 0 && fields.contains(file.getFields()[i])) {
          found.add(read(storage, "data/" + file.getPath(), fileBytes, positions[i]));
        }
      }
    }
    // In format 2.0, the pages of a list's items count items.
    found.removeIf(stored -> stored.rows() != fragment.getPhysicalRows());
    return found;
  }

  private static Set<Integer> fieldIds(OpenTable table, String column) {
    return table.dataset().getLanceSchema().fields().stream()
        .filter(field -> field.getName().equals(column))
        .flatMap(FileColumn::withParts)
        .map(LanceField::getId)
        .collect(Collectors.toSet());
  }

  private static Stream<LanceField> withParts(LanceField field) {
    return Stream.concat(
        Stream.of(field), field.getChildren().stream().flatMap(FileColumn::withParts));
  }

  private static FileColumn read(Storage storage, String path, long fileBytes, int position) {
    ByteBuffer footer = bytes(storage, path, fileBytes - FOOTER_BYTES, FOOTER_BYTES);
    long entryAt = footer.getLong(FOOTER_COLUMN_TABLE) + (long) position * COLUMN_ENTRY_BYTES;
    ByteBuffer entry = bytes(storage, path, entryAt, COLUMN_ENTRY_BYTES);
    Message metadata = new Message(bytes(storage, path, entry.getLong(), entry.getLong()));
    List<Page> pages = new ArrayList<>();
    long first = 0;
    for (Message description : metadata.messages(COLUMN_PAGES)) {
      Page page = Page.of(first, description);
      pages.add(page);
      first = page.end();
    }
    return new FileColumn(path, pages);
  }

  static ByteBuffer bytes(Storage storage, String path, long from, long length) {
    byte[] bytes = length == 0 ? new byte[0] : storage.read(path, from, Math.toIntExact(length));
    return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
  }

  private long rows() {
    return pages.stream().mapToLong(Page::rows).sum();
  }

  Page pageOf(long row) {
    int low = 0;
    for (int high = pages.size() - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      if (row < pages.get(middle).end()) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return pages.get(low);
  }
}
