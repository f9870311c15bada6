package dev.atlatl.cells;

import dev.atlatl.vector.Kernels;
import java.nio.IntBuffer;
import java.util.Arrays;

/**
 * A cluster of rows.
 *
 * @param squaredRadius the mean squared distance from its own rows to the centroid
 * @param rows those for which this is the nearest cell, and then its guests
 */
@SuppressWarnings("ArrayRecordComponent")
record Cell(float[] centroid, float squaredRadius, int[] rows) {
  /** A row stands in at most so many cells. */
  static final int MAX_COPIES = 3;

  /** Leaves out the last guests if they are too few for a block of codes of their own. */
  static int[] members(int[] own, int[] seconds, int[] thirds) {
    IntBuffer all = IntBuffer.allocate(own.length + seconds.length + thirds.length);
    all.put(own).put(seconds).put(thirds);
    int excess = all.capacity() % Kernels.LANES;
    boolean few = excess <= Math.min(all.capacity() - own.length, Kernels.LANES / 2);
    return Arrays.copyOf(all.array(), all.capacity() - (few ? excess : 0));
  }
}
