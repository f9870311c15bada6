package dev.atlatl.cells;

import java.util.Arrays;

/** A set of positive longs, without boxing. */
final class LongSet {
  private static final int SMALL = 512;

  private long[] table = new long[SMALL];
  private int size;

  void clear() {
    // The next search is likely to need as much room as the last.
    if (table.length > Math.max(SMALL, 32L * size)) {
      table = new long[table.length / 4];
    }
    Arrays.fill(table, 0);
    size = 0;
  }

  /** Returns whether the value is new. */
  boolean add(long value) {
    int mask = table.length - 1;
    int at = (int) ((value * 0x9E3779B97F4A7C15L) >>> Integer.SIZE) & mask;
    for (; table[at] != 0; at = (at + 1) & mask) {
      if (table[at] == value) {
        return false;
      }
    }
    table[at] = value;
    if (++size > table.length / 3) {
      grow();
    }
    return true;
  }

  private void grow() {
    long[] old = table;
    table = new long[4 * old.length];
    size = 0;
    for (long value : old) {
      if (value != 0) {
        add(value);
      }
    }
  }
}
