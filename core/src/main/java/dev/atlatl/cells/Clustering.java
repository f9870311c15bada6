package dev.atlatl.cells;

import dev.atlatl.vector.Centroids;
import dev.atlatl.vector.Groups;
import dev.atlatl.vector.KMeans;
import dev.atlatl.vector.Matrix;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Splits a shard into regions, and those into cells, in time near linear in its rows. */
final class Clustering {
  private static final int CELL_ROWS = 112;
  private static final int REGION_ROWS = 128 * CELL_ROWS;
  private static final int MAX_FAN_OUT = 64;
  private static final int SAMPLE_FLOATS = 1 << 23;
  private static final int ITERATIONS = 7;
  private static final int BATCH_ROWS = 256;

  private final StoredVectors vectors;
  private final SplittableRandom random;

  Clustering(StoredVectors vectors, long seed) {
    this.vectors = vectors;
    this.random = new SplittableRandom(seed);
  }

  /** The cells of each region. No region or cell is empty. */
  List<List<Cell>> regions(int rows) {
    List<int[]> regions = new ArrayList<>();
    split(IntStream.range(0, rows).toArray(), regions);
    List<Matrix> centroids = new ArrayList<>();
    for (int[] region : regions) {
      int cells = (region.length + CELL_ROWS - 1) / CELL_ROWS;
      centroids.add(train(region, cells, CELL_ROWS));
    }
    return new CellAssignment(vectors, rows, centroids).cells(regions);
  }

  private void split(int[] rows, List<int[]> regions) {
    if (rows.length <= 2 * REGION_ROWS) {
      regions.add(rows);
      return;
    }
    int parts = Math.min(MAX_FAN_OUT, rows.length / REGION_ROWS);
    Centroids centroids = new Centroids(train(rows, parts, 256));
    int[] nearest = new int[rows.length];
    for (int from = 0; from < rows.length; from += BATCH_ROWS) {
      int to = Math.min(rows.length, from + BATCH_ROWS);
      System.arraycopy(
          centroids.nearest(vectors.points(rows, from, to)), 0, nearest, from, to - from);
    }
    for (int[] part : Groups.of(nearest, parts)) {
      Arrays.setAll(part, i -> rows[part[i]]);
      if (part.length > rows.length * 0.95) {
        // Equal vectors, which k-means cannot part.
        split(Arrays.copyOf(part, part.length / 2), regions);
        split(Arrays.copyOfRange(part, part.length / 2, part.length), regions);
      } else if (part.length > 0) {
        split(part, regions);
      }
    }
  }

  private Matrix train(int[] rows, int centroids, int pointsEach) {
    int size = Math.max(centroids, Math.min(centroids * pointsEach, SAMPLE_FLOATS / vectors.dim()));
    int[] sample = KMeans.sample(rows.length, size, random);
    Arrays.setAll(sample, i -> rows[sample[i]]);
    return KMeans.train(vectors.points(sample, 0, sample.length), centroids, ITERATIONS, random);
  }
}
