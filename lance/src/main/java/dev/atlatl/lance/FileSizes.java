package dev.atlatl.lance;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.atlatl.storage.Parallel;
import dev.atlatl.storage.Storage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;

/**
 * How many bytes a data file of format 2 stores for each row. Lance's Java library does not tell,
 * so this reads the page table that Lance's {@code file2.proto} describes.
 *
 * @param rows those of the file, deleted or not
 */
record FileSizes(Storage storage, String path, long fileBytes, long rows) {
  private static final int FOOTER_BYTES = 40;
  private static final int FOOTER_COLUMN_TABLE = 8;
  private static final int COLUMN_ENTRY_BYTES = 16;

  private static final int COLUMN_PAGES = 2;
  private static final int PAGE_BUFFER_OFFSETS = 1;
  private static final int PAGE_BUFFER_SIZES = 2;
  private static final int PAGE_ROWS = 3;

  /** The sizes above a limit in one of the file's columns, by row. */
  Map<Long, Long> above(long limit, int column) {
    List<Page> pages = new ArrayList<>();
    long first = 0;
    for (Message page : metadata(column).messages(COLUMN_PAGES)) {
      long count = Arrays.stream(page.numbers(PAGE_ROWS)).sum();
      pages.add(
          new Page(
              first, count, page.numbers(PAGE_BUFFER_OFFSETS), page.numbers(PAGE_BUFFER_SIZES)));
      first += count;
    }
    Map<Long, Long> sizes = new HashMap<>();
    // In format 2.0, the pages of a list's items count items.
    if (first == rows) {
      pages.removeIf(page -> page.bytes() <= limit);
      Parallel.map(pages, page -> above(limit, page)).forEach(sizes::putAll);
    }
    return sizes;
  }

  private Message metadata(int column) {
    long table = read(fileBytes - FOOTER_BYTES, FOOTER_BYTES).getLong(FOOTER_COLUMN_TABLE);
    ByteBuffer entry = read(table + (long) column * COLUMN_ENTRY_BYTES, COLUMN_ENTRY_BYTES);
    return new Message(read(entry.getLong(), entry.getLong()));
  }

  private Map<Long, Long> above(long limit, Page page) {
    LongUnaryOperator starts = starts(page);
    Map<Long, Long> sizes = new HashMap<>();
    long start = 0;
    for (long row = 0; row < page.rows; row++) {
      long end = starts.applyAsLong(row + 1);
      if (end - start > limit) {
        sizes.put(page.first + row, end - start);
      }
      start = end;
    }
    return sizes;
  }

  /**
   * Where each row starts in a page. From format 2.1, a page with any large value has two buffers:
   * the rows, and their starts and end. The rows of other pages are taken for equal.
   */
  private LongUnaryOperator starts(Page page) {
    long width = page.sizes.length == 2 ? page.sizes[1] / (page.rows + 1) : 0;
    if (Long.bitCount(width) == 1 && width <= Long.BYTES) {
      ByteBuffer index = read(page.offsets[1], page.sizes[1]);
      LongUnaryOperator starts = row -> unsigned(index, (int) (row * width), (int) width);
      if (starts.applyAsLong(page.rows) == page.sizes[0]) {
        return starts;
      }
    }
    long mean = page.bytes() / Math.max(1, page.rows);
    return row -> row * mean;
  }

  private static long unsigned(ByteBuffer bytes, int at, int width) {
    return switch (width) {
      case 1 -> Byte.toUnsignedLong(bytes.get(at));
      case 2 -> Short.toUnsignedLong(bytes.getShort(at));
      case 4 -> Integer.toUnsignedLong(bytes.getInt(at));
      default -> bytes.getLong(at);
    };
  }

  private ByteBuffer read(long from, long length) {
    byte[] bytes = length == 0 ? new byte[0] : storage.read(path, from, Math.toIntExact(length));
    return ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Page(long first, long rows, long[] offsets, long[] sizes) {
    long bytes() {
      return Arrays.stream(sizes).sum();
    }
  }
}
