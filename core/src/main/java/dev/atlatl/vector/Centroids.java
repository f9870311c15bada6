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
    return panels.nearest(rows.subtract(origin), rows.rows());
  }

  /** The length of a row of scores. Its padding is infinite. */
  public int width() {
    return panels.width();
  }

  /**
   * Sets the first rows of the scores to {@code (|x - c|² - |x|²) / 2}, for each row x and centroid
   * c. It shifts the rows in place, and x is the shifted one.
   */
  public void score(Matrix rows, Matrix scores) {
    Kernels.ACTIVE.score(rows.subtract(origin), 0, rows.rows(), panels, scores.values());
  }
}
