package dev.atlatl.spark.advisor.events;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Splits a stream into lines of bytes, keeping only the start of a line that is too long. */
final class Lines {
  static final int MAX_LENGTH = 16 << 20;

  private final InputStream in;
  private final byte[] chunk = new byte[8 << 10];
  private int position;
  private int limit;
  private byte[] line = new byte[64 << 10];
  private int length;

  Lines(InputStream in) {
    this.in = in;
  }

  /** Moves to the next line, if there is one. */
  boolean next() throws IOException {
    length = 0;
    while (position < limit || fill()) {
      int end = position;
      while (end < limit && chunk[end] != '\n') {
        end++;
      }
      append(end - position);
      position = end + 1;
      if (end < limit) {
        return true;
      }
    }
    return length > 0;
  }

  private boolean fill() throws IOException {
    position = 0;
    limit = Math.max(0, in.read(chunk));
    return limit > 0;
  }

  private void append(int count) {
    int kept = Math.min(count, MAX_LENGTH - length);
    if (length + kept > line.length) {
      line = Arrays.copyOf(line, 2 * line.length);
    }
    System.arraycopy(chunk, position, line, length, kept);
    length += kept;
  }

  /** The line, in the first {@link #length} bytes. The next line overwrites it. */
  byte[] bytes() {
    return line;
  }

  int length() {
    return length;
  }
}
