package dev.atlatl.vector;

/** Centroids, ready to find the nearest of them for many vectors. Thread-safe. */
public final class Centroids {
  private final float[] origin;
  private final Panels panels;

  public Centroids(Matrix centroids) {
    // Products of vectors far from the origin would lose their differences to rounding.
    origin = centroids.mean();
    panels = Panels.byDistance(centroids.copy().subtract(origin));
  }

  /** For each row, its nearest centroid. It shifts the rows in place. */
  public int[] nearest(Matrix rows) {
    return panels.nearest(rows.subtract(origin));
  }

  /** The length of a row of {@link #halfSquaredDistances}. Its padding is infinite. */
  public int width() {
    return panels.width();
  }

  /** For each row, half its squared distance to every centroid. It shifts the rows in place. */
  public Matrix halfSquaredDistances(Matrix rows) {
    Matrix distances = new Matrix(rows.rows(), width());
    Kernels.ACTIVE.score(rows.subtract(origin), 0, rows.rows(), panels, distances.values());
    float[] row = new float[rows.dim()];
    float[] values = distances.values();
    for (int r = 0; r < rows.rows(); r++) {
      rows.get(r, row);
      float halfSquare = Kernels.ACTIVE.dot(row, row) / 2;
      for (int i = r * width(), end = i + width(); i < end; i++) {
        values[i] += halfSquare;
      }
    }
    return distances;
  }
}
