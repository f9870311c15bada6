package dev.atlatl.vector;

import static dev.atlatl.vector.Kernels.LANES;

import java.util.Arrays;

/**
 * Vectors as one sign per dimension (RaBitQ; Gao and Long, SIGMOD 2024). For a rotated vector r
 * with signs s and {@code f = |r|² / |r|₁}, {@code <r, y> ≈ f <s, y>} for any y.
 *
 * <p>A block holds 16 vectors, interleaved: their first words, their second words and so on, then a
 * word with each one's bias high and its factor f low, both as bfloat16. Bit b of word w is the
 * sign of value {@code b * words + w}.
 */
public final class SignCodes {
  /** The estimate of {@code <r, y>} errs by about this, times {@code f |y|}. */
  public static final float DEVIATION = 0.6f;

  private final int words;
  private final float[] signs;
  private final float[] halves;
  private final int[] codes;

  /** Every slot starts as padding, whose estimate is infinite. */
  public SignCodes(int blocks, int dim) {
    words = dim / Integer.SIZE;
    signs = new float[dim + LANES];
    halves = new float[2 * Kernels.padded(words)];
    codes = new int[blocks * blockLength(words)];
    for (int block = 0; block < blocks; block++) {
      int biases = block * blockLength(words) + words * LANES;
      Arrays.fill(codes, biases, biases + LANES, Float.floatToRawIntBits(Float.POSITIVE_INFINITY));
    }
  }

  public static int blocksFor(int vectors) {
    return Kernels.padded(vectors) / LANES;
  }

  public static int blockLength(int words) {
    return (words + 1) * LANES;
  }

  /**
   * Encodes r so that a query y is estimated as {@code bias - <r, y - origin>}, plus its own base.
   */
  public void set(int slot, float[] r, float bias, float[] origin) {
    int at = slot / LANES * blockLength(words) + slot % LANES;
    Kernels.ACTIVE.signs(r, signs, halves);
    for (int word = 0; word < words; word++) {
      codes[at + word * LANES] =
          bitsOf(halves[word]) | bitsOf(halves[halves.length / 2 + word]) << Short.SIZE;
    }
    float squares = Kernels.ACTIVE.dot(r, r);
    float magnitudes = Kernels.ACTIVE.dot(r, signs);
    float alongOrigin = Kernels.ACTIVE.dot(origin, signs);
    float factor = HalfVectors.round(magnitudes == 0 ? 0 : squares / magnitudes);
    codes[at + words * LANES] =
        HalfVectors.pack(factor, HalfVectors.round(bias + factor * alongOrigin));
  }

  /** The 16 bits whose powers of two, taken as negative where a bit is 0, have this sum. */
  private static int bitsOf(float sum) {
    return ((int) sum + 0xFFFF) / 2;
  }

  public int[] array() {
    return codes;
  }
}
