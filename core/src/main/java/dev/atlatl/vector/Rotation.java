package dev.atlatl.vector;

import java.util.Arrays;
import java.util.Random;

/**
 * A seeded random rotation in O(d log d): rounds of random signs and a Walsh-Hadamard transform, on
 * the first and the last power-of-two span in turn. It pads vectors to a multiple of 32 values.
 */
public final class Rotation {
  private static final int ROUNDS = 4;

  private final int dim;
  private final float[][] factors;

  public Rotation(int inputDim, long seed) {
    dim = (inputDim + Integer.SIZE - 1) / Integer.SIZE * Integer.SIZE;
    factors = new float[ROUNDS][Integer.highestOneBit(dim)];
    // Stored codes depend on this sequence, which the JDK specifies for java.util.Random.
    Random random = new Random(seed);
    for (float[] round : factors) {
      for (int i = 0; i < round.length; i++) {
        round[i] = (random.nextBoolean() ? 1 : -1) / (float) Math.sqrt(round.length);
      }
    }
  }

  /** The length of a rotated vector. */
  public int dim() {
    return dim;
  }

  /** Sets {@code into} to the rotation of {@code scale * vector}. */
  public void apply(float[] vector, float scale, float[] into) {
    for (int i = 0; i < vector.length; i++) {
      into[i] = vector[i] * scale;
    }
    Arrays.fill(into, vector.length, dim, 0);
    for (int round = 0; round < ROUNDS; round++) {
      Kernels.ACTIVE.hadamard(into, round % 2 * (dim - factors[round].length), factors[round]);
    }
  }
}
