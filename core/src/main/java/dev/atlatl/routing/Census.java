package dev.atlatl.routing;

import dev.atlatl.Metric;
import dev.atlatl.vector.Centroids;
import dev.atlatl.vector.Distance;
import dev.atlatl.vector.Matrix;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Counts how many rows, of a sample or of all, lie nearest to each centroid. */
@FunctionalInterface
public interface Census {
  long[] count(Matrix centroids);

  static long[] of(Iterator<float[]> vectors, Matrix centroids, Metric metric) {
    Centroids search = new Centroids(centroids);
    long[] sizes = new long[centroids.rows()];
    while (vectors.hasNext()) {
      List<float[]> batch = new ArrayList<>();
      while (vectors.hasNext() && batch.size() < 64) {
        batch.add(Distance.forClustering(vectors.next().clone(), metric));
      }
      for (int nearest : search.nearest(Matrix.of(batch, centroids.dim()))) {
        sizes[nearest]++;
      }
    }
    return sizes;
  }
}
