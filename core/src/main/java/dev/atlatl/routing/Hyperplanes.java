package dev.atlatl.routing;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.Sharding;
import dev.atlatl.vector.Kernels;
import dev.atlatl.vector.Matrix;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Makes the matrix of an {@link LshRouter}, from the user's normals or from the seed. */
final class Hyperplanes {
  private Hyperplanes() {}

  static Matrix of(Sharding.Lsh lsh, int shards, List<float[]> points, SplittableRandom random) {
    int dim = points.get(0).length;
    int bits = bits(lsh, shards);
    List<float[]> given = lsh.hyperplanes();
    if (given.isEmpty()) {
      return through(Matrix.of(points, dim).mean(), bits, random);
    }
    if (given.size() != bits) {
      throw new ConfigValidationException(
          "There are %s hyperplanes for %s hash bits. Leave the hash bits out."
              .formatted(given.size(), bits));
    }
    return Matrix.of(
        given.stream().map(normal -> Arrays.copyOf(normal, dim + 1)).toList(), dim + 1);
  }

  private static int bits(Sharding.Lsh lsh, int shards) {
    int least = Integer.SIZE - Integer.numberOfLeadingZeros(shards - 1);
    if (lsh.bits() == 0) {
      // Spare bits even out the shards where their count is no power of two.
      return Math.max(1, least + (Integer.bitCount(shards) == 1 ? 0 : 3));
    }
    if (lsh.bits() < least) {
      throw new ConfigValidationException(
          "%s hash bits fill at most %s of %s shards. Use at least %s."
              .formatted(lsh.bits(), 1 << lsh.bits(), shards, least));
    }
    return lsh.bits();
  }

  /** Through the origin, they could leave all rows on one side. */
  private static Matrix through(float[] mean, int bits, SplittableRandom random) {
    int dim = mean.length;
    Matrix planes = new Matrix(bits, dim + 1);
    for (int bit = 0; bit < bits; bit++) {
      float[] plane = new float[dim + 1];
      for (int i = 0; i < dim; i++) {
        plane[i] = (float) (random.nextGaussian() / Math.sqrt(dim));
      }
      plane[dim] = Kernels.ACTIVE.dot(mean, Arrays.copyOf(plane, dim));
      planes.set(bit, plane);
    }
    return planes;
  }
}
