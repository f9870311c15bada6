package dev.atlatl.vector;

/**
 * The inner loops, each written once in plain Java and once with the Vector API.
 *
 * <p>Lengths called "padded" are multiples of {@link #LANES}, so that no loop needs a tail.
 */
public interface Kernels {
  /** The most lanes of any vector unit. */
  int LANES = 16;

  /** The fastest kernels that this JVM can run. */
  Kernels ACTIVE = fastest();

  /** For people: which kernels these are. */
  String name();

  float dot(float[] a, float[] b);

  float squaredDistance(float[] a, float[] b);

  /** Sets {@code into} to {@code a + factor * b}. It may be one of them. */
  void addScaled(float[] a, float factor, float[] b, float[] into);

  /** Sets each float to its byte plus the offset. */
  void widen(byte[] bytes, int offset, float[] into);

  /** The dot product with one of the {@link HalfVectors}. */
  float halfDot(float[] a, int[] halves, int offset);

  /** The squared distance to one of the {@link HalfVectors}. */
  float halfSquaredDistance(float[] a, int[] halves, int offset);

  /** Sets {@code out[r * panels.width() + c]} to the score of row {@code from + r} in column c. */
  void score(Matrix rows, int from, int count, Panels panels, float[] out);

  /** The position, from the offset, of the first smallest of a padded run of values. */
  int argmin(float[] values, int offset, int length);

  /** One stage of a {@link Rotation}, which says what it computes. */
  void mix(float[] from, int shift, float[] factors, float[] into);

  /**
   * Sets the units to the values' signs, as ±1. For the low and then the high halves of the words
   * of {@link SignCodes}, it sums each bit's unit times its power of two. All three runs are
   * padded.
   */
  void signs(float[] values, float[] units, float[] halves);

  /** Fills the bit planes of a query from {@code floor(value / step) + 8}, cut to 0..15. */
  void quantize(float[] values, float inverseStep, QueryCode query);

  /**
   * Writes the estimates of {@code blocks} blocks of {@link SignCodes}, from block {@code from}.
   */
  void estimate(int[] codes, int from, int blocks, QueryCode query, float[] out, int offset);

  /** Sets each of 16 values to infinity unless its bit is set. */
  void keep(float[] values, int offset, int bits);

  /**
   * Sets {@code minima[g]} to the least value whose position is g modulo the padded groups, and
   * returns the largest finite one.
   */
  float minima(float[] values, int length, float[] minima, int groups);

  /** How many of a padded run of values are at most the limit. */
  int countAtMost(float[] values, int length, float limit);

  /** Lists the positions of those in a padded range, and returns how many there are. */
  int collectAtMost(float[] values, int from, int to, float limit, int[] positions);

  /**
   * Sets {@code ranks[i]} to the number of keys under key i. The keys are distinct, and under 2^30
   * in size.
   */
  void rank(int[] keys, int count, int[] ranks);

  default void subtract(float[] a, float[] b, float[] into) {
    addScaled(a, -1, b, into);
  }

  static int padded(int length) {
    return (length + LANES - 1) & -LANES;
  }

  private static Kernels fastest() {
    if (ClassLoader.getSystemResource("jdk/incubator/vector/Vector.class") == null) {
      return new PlainKernels("start Java with --add-modules=jdk.incubator.vector for SIMD");
    }
    try {
      return (Kernels)
          Class.forName("dev.atlatl.vector.SimdKernels").getDeclaredMethod("ifFaster").invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The SIMD kernels are missing from the jar", e);
    }
  }
}
