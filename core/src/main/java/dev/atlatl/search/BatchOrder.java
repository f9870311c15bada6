package dev.atlatl.search;

import dev.atlatl.Query;
import dev.atlatl.vector.Kernels;
import dev.atlatl.vector.Order;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Puts like queries next to each other, so that each finds in the cache what the last has read. */
final class BatchOrder {
  /** So many queries share the cache in any order. */
  private static final int LEAF = 16;

  private static final int SAMPLE = 24;
  private static final int ROUNDS = 3;

  private final float[][] vectors;
  private final int[] order;
  private final int dim;

  private BatchOrder(List<Query> queries, int dim) {
    this.dim = dim;
    float[] none = new float[dim];
    vectors =
        queries.stream()
            .map(Query::getVector)
            .map(vector -> vector == null || vector.length != dim ? none : vector)
            .toArray(float[][]::new);
    order = IntStream.range(0, vectors.length).toArray();
  }

  /** The queries' positions, in the order to search them. */
  static int[] of(List<Query> queries, int dim) {
    BatchOrder batch = new BatchOrder(queries, dim);
    batch.split(0, queries.size());
    return batch.order;
  }

  private void split(int from, int to) {
    if (to - from <= 2 * LEAF) {
      return;
    }
    int[] part = Arrays.copyOfRange(order, from, to);
    float[] direction = widestDirection(part);
    float[] along = new float[part.length];
    for (int i = 0; i < part.length; i++) {
      along[i] = Kernels.ACTIVE.dot(vectors[part[i]], direction);
    }
    int[] ascending = Order.ascending(along);
    for (int i = 0; i < part.length; i++) {
      order[from + i] = part[ascending[i]];
    }
    split(from, (from + to) >>> 1);
    split((from + to) >>> 1, to);
  }

  /** Power iteration on the differences of a few pairs. */
  private float[] widestDirection(int[] part) {
    float[] direction = vectors[part[0]];
    for (int round = 0; round < ROUNDS; round++) {
      float[] next = new float[dim];
      for (int pair = 0; pair < SAMPLE; pair += 2) {
        float[] a = vectors[part[pair * (part.length / SAMPLE) / 2]];
        float[] b = vectors[part[part.length / 2 + pair * (part.length / SAMPLE) / 2]];
        float sign =
            Math.signum(Kernels.ACTIVE.dot(a, direction) - Kernels.ACTIVE.dot(b, direction));
        for (int i = 0; i < dim; i++) {
          next[i] += sign * (a[i] - b[i]);
        }
      }
      direction = next;
    }
    return direction;
  }
}
