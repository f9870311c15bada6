package dev.atlatl.vector;

import java.util.Arrays;

/**
 * Vectors laid out as the columns of a matrix product, in panels of 32 that stay in the cache. A
 * row x scores {@code bias[c] + <x, weights of c>} in column c. Padding scores infinity.
 */
public final class Panels {
  static final int COLUMNS = 32;

  private final int dim;
  private final float[] weights;
  private final float[] bias;

  private Panels(Matrix vectors, boolean withNorms) {
    dim = vectors.dim();
    bias = new float[(vectors.rows() + COLUMNS - 1) / COLUMNS * COLUMNS];
    weights = new float[bias.length * dim];
    Arrays.fill(bias, Float.POSITIVE_INFINITY);
    float[] vector = new float[dim];
    for (int column = 0; column < vectors.rows(); column++) {
      vectors.get(column, vector);
      bias[column] = withNorms ? Kernels.ACTIVE.dot(vector, vector) / 2 : 0;
      for (int i = 0; i < dim; i++) {
        weights[start(column) + i * COLUMNS] = -vector[i];
      }
    }
  }

  /** Scores {@code (|x - c|² - |x|²) / 2}. */
  public static Panels byDistance(Matrix vectors) {
    return new Panels(vectors, true);
  }

  /** Scores {@code -<x, c>}. */
  public static Panels byProduct(Matrix vectors) {
    return new Panels(vectors, false);
  }

  /** The number of columns, with padding. */
  public int width() {
    return bias.length;
  }

  /** For each row, the column of its lowest score. */
  public int[] nearest(Matrix rows) {
    int[] nearest = new int[rows.rows()];
    int batch = Math.min(32, rows.rows());
    float[] scores = new float[batch * width()];
    for (int from = 0; from < rows.rows(); from += batch) {
      int count = Math.min(batch, rows.rows() - from);
      Kernels.ACTIVE.score(rows, from, count, this, scores);
      for (int row = 0; row < count; row++) {
        nearest[from + row] = Kernels.ACTIVE.argmin(scores, row * width(), width());
      }
    }
    return nearest;
  }

  /** Where a column's first weight lies. The next ones follow at steps of {@link #COLUMNS}. */
  int start(int column) {
    return column / COLUMNS * COLUMNS * dim + column % COLUMNS;
  }

  float[] weights() {
    return weights;
  }

  float[] bias() {
    return bias;
  }
}
