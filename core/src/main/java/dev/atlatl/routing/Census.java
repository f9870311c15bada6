package dev.atlatl.routing;

import dev.atlatl.Metric;
import dev.atlatl.vector.Distance;
import dev.atlatl.vector.Matrix;
import dev.atlatl.vector.Panels;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Counts how many rows, of a sample or of all, lie nearest to each centroid. */
@FunctionalInterface
public interface Census {
  long[] count(Matrix centroids);

  static long[] of(Iterator<float[]> vectors, Matrix centroids, Metric metric) {
    float[] origin = centroids.mean();
    Panels panels = Panels.byDistance(centroids.copy().subtract(origin));
    long[] sizes = new long[centroids.rows()];
    while (vectors.hasNext()) {
      List<float[]> batch = new ArrayList<>();
      while (vectors.hasNext() && batch.size() < 64) {
        batch.add(Distance.forClustering(vectors.next().clone(), metric));
      }
      Matrix points = Matrix.of(batch, centroids.dim()).subtract(origin);
      for (int nearest : panels.nearest(points, points.rows())) {
        sizes[nearest]++;
      }
    }
    return sizes;
  }
}
