package dev.atlatl.routing;

import dev.atlatl.Metric;
import dev.atlatl.shard.Row;
import dev.atlatl.vector.Distance;
import dev.atlatl.vector.Kernels;
import dev.atlatl.vector.Matrix;
import dev.atlatl.vector.Order;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Routes a row by its nearest centroid. Each centroid owns a stretch of the line from 0 to the
 * shard count, and a hash of the id picks the point on it; so one centroid may span shards.
 */
final class ClusterRouter implements Router {
  private final float[][] centroids;
  private final double[] cuts;
  private final Metric metric;
  private final int shards;

  ClusterRouter(Matrix centroids, List<Double> cuts, Metric metric, int shards) {
    this.centroids =
        IntStream.range(0, centroids.rows()).mapToObj(centroids::row).toArray(float[][]::new);
    this.cuts = cuts.stream().mapToDouble(cut -> cut).toArray();
    this.metric = metric;
    this.shards = shards;
  }

  @Override
  public long shardOf(Object id, float[] vector, List<@Nullable Object> keys) {
    int centroid = nearest(vector);
    double share = (Row.hash(id) >>> 11) * 0x1p-53;
    return Math.min(
        lastShard(centroid),
        (int) (cuts[centroid] + share * (cuts[centroid + 1] - cuts[centroid])));
  }

  private int nearest(float[] vector) {
    float[] point =
        metric == Metric.COSINE ? Distance.forClustering(vector.clone(), metric) : vector;
    int nearest = 0;
    float least = Float.POSITIVE_INFINITY;
    for (int centroid = 0; centroid < centroids.length; centroid++) {
      float distance = Kernels.ACTIVE.squaredDistance(point, centroids[centroid]);
      if (distance < least) {
        least = distance;
        nearest = centroid;
      }
    }
    return nearest;
  }

  @Override
  public int[] rank(float[] query) {
    Distance distance =
        new Distance(
            metric == Metric.DOT ? metric : Metric.L2,
            Distance.forClustering(query.clone(), metric));
    float[] toShard = new float[shards];
    Arrays.fill(toShard, Float.POSITIVE_INFINITY);
    for (int centroid = 0; centroid < centroids.length; centroid++) {
      float toCentroid = distance.to(centroids[centroid]);
      for (int shard = firstShard(centroid); shard <= lastShard(centroid); shard++) {
        toShard[shard] = Math.min(toShard[shard], toCentroid);
      }
    }
    return Order.ascending(toShard);
  }

  private int firstShard(int centroid) {
    return Math.min(shards - 1, (int) cuts[centroid]);
  }

  private int lastShard(int centroid) {
    return Math.max(
        firstShard(centroid), Math.min(shards, (int) Math.ceil(cuts[centroid + 1])) - 1);
  }
}
