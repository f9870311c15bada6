package dev.atlatl.vector;

import java.util.Arrays;

/** Sorts positions by their values. */
public final class Order {
  private Order() {}

  /** Equal values keep their order. */
  public static int[] ascending(float[] values) {
    long[] keys = new long[values.length];
    Arrays.setAll(keys, i -> (long) Ranking.orderedBits(values[i]) << Integer.SIZE | i);
    Arrays.sort(keys);
    int[] positions = new int[keys.length];
    Arrays.setAll(positions, i -> (int) keys[i]);
    return positions;
  }
}
