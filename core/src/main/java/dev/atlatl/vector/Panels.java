package dev.atlatl.vector;

import java.util.Arrays;

/**
 * Vectors laid out as the columns of a matrix product, in panels of 32 that stay in the cache. A
 * row x scores {@code bias[c] + <x, weights of c>} in column c. Padding scores infinity.
 */
public final class Panels {
  static final int COLUMNS = 32;

  private static final int BATCH_ROWS = 32;

  private final int dim;
  private float[] weights = new float[0];
  private float[] bias = new float[0];
  private int width;

  /** Without columns. */
  public Panels(int dim) {
    this.dim = dim;
  }

  /**
   * Scores {@code (|x - c|² - |x|²) / 2}. Move the origin among the vectors first: far from it,
   * products lose their differences to rounding.
   */
  public static Panels byDistance(Matrix vectors) {
    return of(vectors, true);
  }

  /** Scores {@code -<x, c>}. */
  public static Panels byProduct(Matrix vectors) {
    return of(vectors, false);
  }

  private static Panels of(Matrix vectors, boolean withNorms) {
    Panels panels = new Panels(vectors.dim());
    panels.clear(vectors.rows());
    float[] vector = new float[vectors.dim()];
    for (int column = 0; column < vectors.rows(); column++) {
      vectors.get(column, vector);
      panels.set(column, vector, withNorms);
    }
    return panels;
  }

  /** Replaces the columns by some of the vectors less an origin, to be scored by distance. */
  public void select(float[][] vectors, int[] chosen, float[] origin) {
    clear(chosen.length);
    float[] offset = new float[dim];
    for (int column = 0; column < chosen.length; column++) {
      Kernels.ACTIVE.subtract(vectors[chosen[column]], origin, offset);
      set(column, offset, true);
    }
  }

  private void clear(int columns) {
    width = (columns + COLUMNS - 1) / COLUMNS * COLUMNS;
    if (width > bias.length) {
      bias = new float[width];
      weights = new float[width * dim];
    }
    Arrays.fill(bias, Float.POSITIVE_INFINITY);
  }

  private void set(int column, float[] vector, boolean withNorm) {
    bias[column] = withNorm ? Kernels.ACTIVE.dot(vector, vector) / 2 : 0;
    int start = start(column);
    for (int i = 0; i < vector.length; i++) {
      weights[start + i * COLUMNS] = -vector[i];
    }
  }

  /** The number of columns, with padding. */
  public int width() {
    return width;
  }

  /** For each of the first rows, the column of its lowest score. */
  public int[] nearest(Matrix rows, int count) {
    int[] nearest = new int[count];
    float[] scores = new float[Math.min(BATCH_ROWS, count) * width];
    for (int from = 0; from < count; from += BATCH_ROWS) {
      nearest(rows, from, Math.min(BATCH_ROWS, count - from), scores, nearest);
    }
    return nearest;
  }

  private void nearest(Matrix rows, int from, int count, float[] scores, int[] nearest) {
    Kernels.ACTIVE.score(rows, from, count, this, scores);
    for (int row = 0; row < count; row++) {
      nearest[from + row] = Kernels.ACTIVE.argmin(scores, row * width, width);
    }
  }

  /** By column; half its squared length, if it scores by distance. */
  public float[] bias() {
    return bias;
  }

  /** Where a column's first weight lies. The next ones follow at steps of {@link #COLUMNS}. */
  int start(int column) {
    return column / COLUMNS * COLUMNS * dim + column % COLUMNS;
  }

  float[] weights() {
    return weights;
  }
}
