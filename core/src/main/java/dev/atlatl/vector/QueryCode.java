package dev.atlatl.vector;

/**
 * A query y as four bit planes, to be scored against {@link SignCodes} by XOR and popcount.
 *
 * <p>Each value is {@code step * (level - 7.5)}. With H the sum over planes p of {@code 2^p} times
 * the plane's Hamming distance to the signs s, {@code <s, y> = step * (7.5 dim - H)}.
 */
public final class QueryCode {
  static final int PLANES = 4;

  /** Adding this rounds a small float to an integer, which then stands in the sum's low bits. */
  static final float ROUNDING = 0x1.8p23f;

  static final int LEVEL_ZERO = Float.floatToRawIntBits(ROUNDING) - 8;

  /** The step that quantizes a normal value to 16 levels with the least error (Max, 1960). */
  private static final float STEP_PER_DEVIATION = 0.335f;

  final int words;
  final int stride;
  final int[] planes;
  final int[] counters;
  final byte[] tables;
  final int[] distances = new int[Kernels.LANES];
  float scale;
  float shift;
  float base;

  private final float[] shifted;

  public QueryCode(int dim) {
    words = dim / Integer.SIZE;
    stride = Kernels.padded(words);
    planes = new int[PLANES * stride];
    counters = new int[(words + PLANES) * Kernels.LANES];
    tables = new byte[words * 2 * Integer.BYTES * 16];
    shifted = new float[dim + Kernels.LANES];
  }

  /** Takes a rotated query of this length. */
  public void set(float[] query, float length) {
    scale = STEP_PER_DEVIATION * length / (float) Math.sqrt(query.length);
    float halfStep = scale / 2;
    for (int i = 0; i < query.length; i++) {
      shifted[i] = query[i] - halfStep;
    }
    Kernels.ACTIVE.quantize(shifted, scale < Float.MIN_NORMAL ? 0 : 1 / scale, this);
  }

  /** Makes the next estimates {@code base + bias - f (<s, y> + slack)}. */
  public void aim(float base, float slack) {
    this.base = base;
    shift = -7.5f * Integer.SIZE * words * scale - slack;
  }
}
