package dev.atlatl.vector;

/** Vectors as bfloat16, two values in an int: value i low, and value {@code dim / 2 + i} high. */
public final class HalfVectors {
  static final int HIGH = 0xFFFF0000;

  private HalfVectors() {}

  /** Packs the rows, and rounds them in place to what was packed. */
  public static int[] roundAndPack(Matrix rows) {
    float[] values = rows.values();
    for (int i = 0; i < values.length; i++) {
      values[i] = round(values[i]);
    }
    int half = rows.dim() / 2;
    int[] packed = new int[rows.rows() * half];
    for (int i = 0; i < packed.length; i++) {
      int low = i + i / half * half;
      packed[i] = pack(values[low], values[low + half]);
    }
    return packed;
  }

  /** Sets {@code into} to {@code from} minus the packed vector at the offset. */
  public static void subtract(float[] from, int[] halves, int offset, float[] into) {
    int half = from.length / 2;
    for (int i = 0; i < half; i++) {
      into[i] = from[i] - low(halves[offset + i]);
      into[half + i] = from[half + i] - high(halves[offset + i]);
    }
  }

  static float round(float value) {
    return high(Float.floatToRawIntBits(value) + 0x8000);
  }

  /** Both are rounded already. */
  static int pack(float low, float high) {
    return Float.floatToRawIntBits(low) >>> Short.SIZE | Float.floatToRawIntBits(high);
  }

  static float low(int pair) {
    return Float.intBitsToFloat(pair << Short.SIZE);
  }

  static float high(int pair) {
    return Float.intBitsToFloat(pair & HIGH);
  }
}
