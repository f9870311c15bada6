package dev.atlatl.cells;

import java.nio.ByteBuffer;

/**
 * Brings memory into the cache before it is needed. Java has no instruction for that, but loads
 * overlap if few others stand between them. So the addresses are listed first, and then read in a
 * tight loop.
 */
final class Prefetch {
  static final int MAX_SPANS = 32;

  private static final int LINE = 64;
  private static final int LINE_INTS = LINE / Integer.BYTES;

  @SuppressWarnings("ArrayRecordComponent")
  record Ints(int[] array, int from, int length) {
    static final Ints NONE = new Ints(new int[0], 0, 0);
  }

  private final ByteBuffer[] buffers = new ByteBuffer[MAX_SPANS];
  private final int[] starts = new int[MAX_SPANS];
  private final int[] lengths = new int[MAX_SPANS];
  private int count;

  /** Only written, so that the compiler keeps the loads. */
  @SuppressWarnings("UnusedVariable")
  private int sum;

  void add(ByteBuffer buffer, int start, int length) {
    if (count == MAX_SPANS) {
      load();
    }
    buffers[count] = buffer;
    starts[count] = start;
    lengths[count++] = length;
  }

  /** Loads the spans that were added. Their ends come first, to find their pages side by side. */
  void load() {
    int read = 0;
    for (int i = 0; i < count; i++) {
      read += buffers[i].get(starts[i]) + buffers[i].get(starts[i] + lengths[i] - 1);
    }
    for (int i = 0; i < count; i++) {
      ByteBuffer buffer = buffers[i];
      for (int at = starts[i] + LINE, end = starts[i] + lengths[i]; at < end; at += LINE) {
        read += buffer.get(at);
      }
    }
    sum += read;
    count = 0;
  }

  /**
   * Loads two spans of arrays now, by halves. Memory delivers four streams much faster than one,
   * but only to a loop as tight as these.
   */
  void load(Ints one, Ints other) {
    int[] a = one.array;
    int[] b = other.array;
    int halfA = one.length / 2;
    int halfB = other.length / 2;
    int read = 0;
    int i = 0;
    for (int both = Math.min(halfA, halfB); i < both; i += LINE_INTS) {
      read +=
          a[one.from + i] + a[one.from + halfA + i] + b[other.from + i] + b[other.from + halfB + i];
    }
    for (; i < halfA; i += LINE_INTS) {
      read += a[one.from + i] + a[one.from + halfA + i];
    }
    for (; i < halfB; i += LINE_INTS) {
      read += b[other.from + i] + b[other.from + halfB + i];
    }
    sum += read;
  }
}
