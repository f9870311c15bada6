package dev.atlatl.routing;

import dev.atlatl.vector.KMeans;
import dev.atlatl.vector.Kernels;
import dev.atlatl.vector.Matrix;
import dev.atlatl.vector.Order;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Trains many centroids for each shard, and packs neighbouring ones into shards of even size. */
final class EvenShards {
  private static final int CENTROIDS_PER_SHARD = 16;
  private static final int MAX_CENTROIDS = 512;
  private static final int TRAINING_POINTS_EACH = 64;
  private static final int ITERATIONS = 8;

  /** A border between shards moves by up to this share of a shard, to leave a centroid whole. */
  private static final double MAX_SHIFT = 0.04;

  private final Matrix centroids;
  private final long[] sizes;

  private EvenShards(Matrix centroids, long[] sizes) {
    this.centroids = centroids;
    this.sizes = sizes;
  }

  static RoutingPlan train(
      List<float[]> points, int shards, Census census, SplittableRandom random) {
    int dim = points.get(0).length;
    int wanted =
        shards == 1
            ? 1
            : Math.max(2 * shards, Math.min(MAX_CENTROIDS, CENTROIDS_PER_SHARD * shards));
    int count = Math.max(1, Math.min(wanted, points.size() / 16));
    int[] training = KMeans.sample(points.size(), count * TRAINING_POINTS_EACH, random);
    Matrix centroids =
        KMeans.train(
            Matrix.of(Arrays.stream(training).mapToObj(points::get).toList(), dim),
            count,
            ITERATIONS,
            random);
    long[] sizes = census.count(centroids);
    long rows = Arrays.stream(sizes).sum();
    // An unused centroid may equal a used one, and rounding could then hand it all of its rows.
    int[] order = IntStream.range(0, count).filter(centroid -> sizes[centroid] > 0).toArray();
    new EvenShards(centroids, sizes).arrange(order, 0, order.length, shards);

    List<Double> cuts = new ArrayList<>(List.of(0.0));
    long before = 0;
    for (int centroid : order) {
      before += sizes[centroid];
      double cut = (double) before * shards / rows;
      cuts.add(Math.abs(cut - Math.rint(cut)) < MAX_SHIFT ? Math.rint(cut) : cut);
    }
    return new RoutingPlan(Router.CLUSTER, null, centroids.select(order), cuts, shards);
  }

  /** Sorts centroids along their widest direction, and then each side of the middle border. */
  private void arrange(int[] order, int from, int to, int shards) {
    if (shards < 2 || to - from < 3) {
      return;
    }
    int[] part = Arrays.copyOfRange(order, from, to);
    int[] sorted = Order.ascending(alongWidestDirection(centroids.select(part)));
    int leftShards = shards / 2;
    long left =
        Arrays.stream(part).mapToLong(centroid -> sizes[centroid]).sum() * leftShards / shards;
    int border = from;
    for (int i = 0; i < part.length; i++) {
      order[from + i] = part[sorted[i]];
      left -= sizes[order[from + i]];
      border += left > 0 ? 1 : 0;
    }
    arrange(order, from, border, leftShards);
    arrange(order, Math.min(to, border + 1), to, shards - leftShards);
  }

  /** The points' first principal component, by power iteration. */
  private static float[] alongWidestDirection(Matrix points) {
    points.subtract(points.mean());
    float[] along = new float[points.rows()];
    along[0] = 1;
    for (int round = 0; round < 12; round++) {
      float[] direction = new float[points.dim()];
      float length =
          Math.max(Float.MIN_NORMAL, (float) Math.sqrt(Kernels.ACTIVE.dot(along, along)));
      for (int row = 0; row < along.length; row++) {
        float[] point = points.row(row);
        for (int i = 0; i < point.length; i++) {
          direction[i] += along[row] / length * point[i];
        }
      }
      length =
          Math.max(Float.MIN_NORMAL, (float) Math.sqrt(Kernels.ACTIVE.dot(direction, direction)));
      for (int row = 0; row < along.length; row++) {
        along[row] = Kernels.ACTIVE.dot(points.row(row), direction) / length;
      }
    }
    return along;
  }
}
