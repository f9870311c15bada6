package dev.atlatl.cells;

import dev.atlatl.Metric;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.vector.Distance;
import dev.atlatl.vector.Matrix;

/** A shard's vectors as they were given, in the order of their rows. */
record StoredVectors(MappedFile file, long start, int dim, Metric metric) {
  static final String SECTION = "vectors";

  private static final int CACHE_LINE = 64;

  StoredVectors(MappedFile file, long start, IndexSchema schema) {
    this(file, start, schema.dim(), schema.metric());
  }

  void get(int row, float[] into) {
    file.get(position(row), into);
  }

  /** Some of the rows, scaled for clustering. */
  Matrix points(int[] rows, int from, int to) {
    Matrix points = new Matrix(to - from, dim);
    float[] vector = new float[dim];
    for (int i = from; i < to; i++) {
      get(rows[i], vector);
      points.set(i - from, Distance.forClustering(vector, metric));
    }
    return points;
  }

  /**
   * Starts to load a vector into the cache. Java has no prefetch, but loads that nothing waits for
   * overlap; the caller must keep the result, or the compiler drops them.
   */
  int touch(int row) {
    long position = position(row);
    int sum = 0;
    for (int at = 0;
        at < Math.min(dim * Float.BYTES, ((int) Tune.TOUCH) * CACHE_LINE);
        at += CACHE_LINE) {
      sum += file.getInt(position + at);
    }
    return sum;
  }

  private long position(int row) {
    return start + (long) row * dim * Float.BYTES;
  }
}
