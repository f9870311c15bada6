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

  /** Loads a span of an array now. */
  void load(int[] array, int from, int length) {
    int read = 0;
    for (int at = from; at < from + length; at += LINE / Integer.BYTES) {
      read += array[at];
    }
    sum += read;
  }
}
