package dev.atlatl.lance;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A run of one column's rows in a data file.
 *
 * @param first the number of its first row in the file
 * @param index null if the page has none
 * @param plain null unless it has an index, and holds uncompressed strings or bytes
 */
record Page(long first, long rows, long bytes, @Nullable Index index, @Nullable PlainLayout plain) {
  private static final int BUFFER_OFFSETS = 1;
  private static final int BUFFER_SIZES = 2;
  private static final int ROWS = 3;
  private static final int ENCODING = 4;

  /**
   * From format 2.1, a page with any value of 256 bytes or more has two buffers: the rows, and an
   * index of their starts and end.
   *
   * @param at the index's place in the file
   * @param width the bytes of each of its entries
   */
  record Index(long rowsAt, long rowBytes, long at, int width) {
    long entry(ByteBuffer entries, int position) {
      return switch (width) {
        case 1 -> Byte.toUnsignedLong(entries.get(position));
        case 2 -> Short.toUnsignedLong(entries.getShort(position));
        case 4 -> Integer.toUnsignedLong(entries.getInt(position));
        default -> entries.getLong(position);
      };
    }
  }

  static Page of(long first, Message description) {
    long rows = description.number(ROWS);
    long[] offsets = description.numbers(BUFFER_OFFSETS);
    long[] sizes = description.numbers(BUFFER_SIZES);
    long bytes = Arrays.stream(sizes).sum();
    long width = sizes.length == 2 ? sizes[1] / (rows + 1) : 0;
    if (Long.bitCount(width) != 1 || width > Long.BYTES || sizes[1] != width * (rows + 1)) {
      return new Page(first, rows, bytes, null, null);
    }
    Index index = new Index(offsets[0], sizes[0], offsets[1], (int) width);
    return new Page(first, rows, bytes, index, PlainLayout.of(description.message(ENCODING)));
  }

  long end() {
    return first + rows;
  }
}
