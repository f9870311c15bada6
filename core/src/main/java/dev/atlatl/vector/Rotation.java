package dev.atlatl.vector;

import java.util.Arrays;
import java.util.Random;

/**
 * A seeded random rotation in O(d log d), which spreads any vector evenly over all dimensions. It
 * pads vectors to a multiple of 32 values.
 *
 * <p>Each stage pairs value i of the first half with value {@code i + shift} of the second, which
 * gets a random sign. Sums and differences, over √2, go out in turns of 16. Unlike a Walsh-Hadamard
 * transform it needs no power of two, and no shuffle of SIMD lanes.
 */
public final class Rotation {
  static final float SCALE = (float) Math.sqrt(0.5);

  /** Stages past those that could, at best, spread one value over all. */
  private static final int SPARE_STAGES = 4;

  private final int dim;
  private final int[] shifts;
  private final float[][] factors;

  /** Room for one thread to rotate in. */
  public static final class Scratch {
    private final float[] even;
    private final float[] odd;

    public Scratch(int dim) {
      even = new float[dim + Kernels.LANES];
      odd = new float[dim + Kernels.LANES];
    }
  }

  public Rotation(int inputDim, long seed) {
    dim = (inputDim + Integer.SIZE - 1) / Integer.SIZE * Integer.SIZE;
    shifts = new int[Integer.SIZE - Integer.numberOfLeadingZeros(dim - 1) + SPARE_STAGES];
    factors = new float[shifts.length][dim / 2];
    // Stored codes depend on this sequence, which the JDK specifies for java.util.Random.
    Random random = new Random(seed);
    for (int stage = 0; stage < shifts.length; stage++) {
      // Lanes move by 1, 2, 4 and 8 in turn, so that each reaches all others.
      shifts[stage] = random.nextInt(dim / Integer.SIZE) * Kernels.LANES + (1 << (stage % 4));
      for (int i = 0; i < dim / 2; i++) {
        factors[stage][i] = random.nextBoolean() ? SCALE : -SCALE;
      }
    }
  }

  /** The length of a rotated vector. */
  public int dim() {
    return dim;
  }

  /** Sets {@code into} to the rotation of {@code scale * vector}. */
  public void apply(float[] vector, float scale, float[] into, Scratch scratch) {
    float[] from = scratch.even;
    float[] to = scratch.odd;
    for (int i = 0; i < vector.length; i++) {
      from[i] = vector[i] * scale;
    }
    Arrays.fill(from, vector.length, dim, 0);
    for (int stage = 0; stage < shifts.length; stage++) {
      Kernels.ACTIVE.mix(from, shifts[stage], factors[stage], to);
      float[] spent = from;
      from = to;
      to = spent;
    }
    System.arraycopy(from, 0, into, 0, dim);
  }
}
