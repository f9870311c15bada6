package dev.atlatl.routing;

import dev.atlatl.Metric;
import dev.atlatl.vector.Distance;
import dev.atlatl.vector.Kernels;
import dev.atlatl.vector.Matrix;
import dev.atlatl.vector.Order;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Routes a row by its hash modulo the shard count. Bit i of the hash is set on the positive side of
 * hyperplane i, which is stored as its normal followed by its offset.
 */
final class LshRouter implements Router {
  private final float[][] normals;
  private final float[] offsets;
  private final Metric metric;
  private final int shards;

  LshRouter(Matrix hyperplanes, Metric metric, int shards) {
    int dim = hyperplanes.dim() - 1;
    normals = new float[hyperplanes.rows()][];
    offsets = new float[hyperplanes.rows()];
    for (int bit = 0; bit < normals.length; bit++) {
      normals[bit] = Arrays.copyOf(hyperplanes.row(bit), dim);
      offsets[bit] = hyperplanes.row(bit)[dim];
    }
    this.metric = metric;
    this.shards = shards;
  }

  @Override
  public long shardOf(Object id, float[] vector, List<@Nullable Object> keys) {
    float[] sides = sides(vector);
    int hash = 0;
    for (int bit = 0; bit < sides.length; bit++) {
      hash |= (sides[bit] > 0 ? 1 : 0) << bit;
    }
    return hash % shards;
  }

  /**
   * Multi-probe (Lv et al., VLDB 2007): a bucket costs the squared margins of the bits in which it
   * differs from the query, and a shard as much as its cheapest bucket.
   */
  @Override
  public int[] rank(float[] query) {
    float[] sides = sides(query);
    float[] costs = new float[shards];
    Arrays.fill(costs, 1, shards, Float.POSITIVE_INFINITY);
    for (int bit = 0; bit < sides.length; bit++) {
      float flip = sides[bit] * sides[bit];
      float[] next = new float[shards];
      for (int shard = 0; shard < shards; shard++) {
        float unset = costs[shard] + (sides[bit] > 0 ? flip : 0);
        float set = costs[Math.floorMod(shard - (1 << bit), shards)] + (sides[bit] > 0 ? 0 : flip);
        next[shard] = Math.min(unset, set);
      }
      costs = next;
    }
    return Order.ascending(costs);
  }

  private float[] sides(float[] vector) {
    float[] point = Distance.forClustering(vector.clone(), metric);
    float[] sides = new float[normals.length];
    for (int bit = 0; bit < sides.length; bit++) {
      sides[bit] = Kernels.ACTIVE.dot(point, normals[bit]) - offsets[bit];
    }
    return sides;
  }
}
