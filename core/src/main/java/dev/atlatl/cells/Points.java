package dev.atlatl.cells;

import dev.atlatl.vector.Distance;
import dev.atlatl.vector.Kernels;
import dev.atlatl.vector.Matrix;

/** Reads a shard's vectors a batch at a time, scaled for clustering, into one matrix. */
final class Points {
  final Matrix batch;

  private final StoredVectors vectors;
  private final StoredVectors.Buffer buffer;
  private final Prefetch prefetch = new Prefetch();

  Points(StoredVectors vectors, int batchRows) {
    this.vectors = vectors;
    batch = new Matrix(batchRows, vectors.dim());
    buffer = new StoredVectors.Buffer(vectors.dim());
  }

  /**
   * Fills the batch with the rows from a position on, less an origin. Returns how many it holds.
   */
  int read(int[] rows, int from, float[] origin) {
    int count = Math.min(batch.rows(), rows.length - from);
    for (int i = 0; i < count; i++) {
      if (i % Prefetch.MAX_SPANS == 0) {
        prefetch(rows, from + i, from + Math.min(count, i + Prefetch.MAX_SPANS));
      }
      float[] point = Distance.forClustering(vectors.get(rows[from + i], buffer), vectors.metric());
      Kernels.ACTIVE.subtract(point, origin, point);
      batch.set(i, point);
    }
    return count;
  }

  private void prefetch(int[] rows, int from, int to) {
    for (int i = from; i < to; i++) {
      vectors.announce(rows[i], prefetch);
    }
    prefetch.load();
  }
}
