package dev.atlatl.lance;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.LargeVarBinaryVector;

/**
 * Where in their files the values of one {@linkplain PlainColumns plain column} are, for some rows.
 */
final class PlainValues {
  private static final int NULL = -1;

  /** A row of a page. */
  record Row(Path file, Page.Index index, PlainLayout layout, long number) {}

  private final String column;
  private final long[] addresses;
  private final List<Row> rows;
  private final long[] starts;
  private final int[] lengths;

  /** Looks the rows up in their pages' indexes. */
  PlainValues(String column, long[] addresses, List<Row> rows) {
    this.column = column;
    this.addresses = addresses;
    this.rows = rows;
    starts = new long[rows.size()];
    lengths = new int[rows.size()];

    FileRanges ranges = new FileRanges();
    for (Row row : rows) {
      int width = row.index.width();
      ranges.add(row.file, row.index.at() + row.number * width, 2 * width);
    }
    try (ArrowBuf buffer = Memory.ALLOCATOR.buffer(ranges.bytes())) {
      ranges.readInto(buffer);
      ByteBuffer entries = buffer.nioBuffer(0, (int) ranges.bytes()).order(LITTLE_ENDIAN);
      for (int i = 0, at = 0; i < rows.size(); i++) {
        Page.Index index = rows.get(i).index;
        locate(i, index.entry(entries, at), index.entry(entries, at + index.width()));
        at += 2 * index.width();
      }
    }
  }

  private void locate(int i, long start, long end) {
    Row row = rows.get(i);
    boolean isNull = row.layout.isNull(end - start);
    long length = end - start - row.layout.headerBytes();
    if (start < 0 || end > row.index.rowBytes() || (length < 0 && !isNull)) {
      throw new IllegalStateException(row.file + " is damaged: a row lies outside its page.");
    }
    starts[i] = row.index.rowsAt() + start + row.layout.headerBytes();
    lengths[i] = isNull ? NULL : Math.toIntExact(length);
  }

  long bytes(long address) {
    return Math.max(0, lengths[Arrays.binarySearch(addresses, address)]);
  }

  FieldVector read(long[] wanted) {
    LargeVarBinaryVector values = new LargeVarBinaryVector(column, Memory.ALLOCATOR);
    try {
      values.allocateNew(Math.max(1, Arrays.stream(wanted).map(this::bytes).sum()), wanted.length);
      FileRanges ranges = new FileRanges();
      for (int row = 0; row < wanted.length; row++) {
        int i = Arrays.binarySearch(addresses, wanted[row]);
        if (lengths[i] != NULL) {
          values.setIndexDefined(row);
          ranges.add(rows.get(i).file, starts[i], lengths[i]);
        }
        values.getOffsetBuffer().setLong((row + 1L) * Long.BYTES, ranges.bytes());
      }
      ranges.readInto(values.getDataBuffer());
      values.setLastSet(wanted.length - 1);
      values.setValueCount(wanted.length);
      return values;
    } catch (RuntimeException e) {
      values.close();
      throw e;
    }
  }
}
