package dev.atlatl.vector;

import java.util.Arrays;
import java.util.random.RandomGenerator;

/** Lloyd's k-means. */
public final class KMeans {
  /** A cluster of under this share of the mean size starts again, at a random point. */
  private static final double SMALLEST_SHARE = 0.15;

  private KMeans() {}

  /** Trains up to k centroids. It shifts the points in place, to keep far data precise. */
  public static Matrix train(Matrix points, int k, int iterations, RandomGenerator random) {
    float[] mean = points.mean();
    points.subtract(mean);
    Matrix centroids = points.select(sample(points.rows(), k, random));
    for (int left = k == 1 ? 1 : iterations; left > 0; left--) {
      int[] sizes = moveToMeans(centroids, points);
      for (int cluster = 0; cluster < sizes.length && left > 2; cluster++) {
        if (sizes[cluster] < SMALLEST_SHARE * points.rows() / sizes.length) {
          centroids.set(cluster, points.row(random.nextInt(points.rows())));
        }
      }
    }
    for (int i = 0; i < mean.length; i++) {
      mean[i] = -mean[i];
    }
    return centroids.subtract(mean);
  }

  /** Up to {@code count} different numbers under the bound, ascending, each as likely. */
  public static int[] sample(int bound, int count, RandomGenerator random) {
    int[] chosen = new int[Math.min(bound, count)];
    for (int i = 0, found = 0; found < chosen.length; i++) {
      if (random.nextInt(bound - i) < chosen.length - found) {
        chosen[found++] = i;
      }
    }
    return chosen;
  }

  private static int[] moveToMeans(Matrix centroids, Matrix points) {
    int[][] members =
        Groups.of(Panels.byDistance(centroids).nearest(points, points.rows()), centroids.rows());
    float[] point = new float[points.dim()];
    float[] mean = new float[points.dim()];
    for (int cluster = 0; cluster < members.length; cluster++) {
      if (members[cluster].length > 0) {
        Arrays.fill(mean, 0);
        float weight = 1f / members[cluster].length;
        for (int member : members[cluster]) {
          points.get(member, point);
          Kernels.ACTIVE.addScaled(mean, weight, point, mean);
        }
        centroids.set(cluster, mean);
      }
    }
    return Arrays.stream(members).mapToInt(group -> group.length).toArray();
  }
}
