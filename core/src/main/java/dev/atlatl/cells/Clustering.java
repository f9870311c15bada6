package dev.atlatl.cells;

import dev.atlatl.vector.Groups;
import dev.atlatl.vector.KMeans;
import dev.atlatl.vector.Matrix;
import dev.atlatl.vector.Panels;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Splits a shard into regions, and those into cells, in time near linear in its rows. */
final class Clustering {
  private static final int CELL_ROWS = 80;
  private static final int REGION_ROWS = 14_000;
  private static final int MAX_FAN_OUT = 64;
  private static final int SAMPLE_FLOATS = 1 << 23;
  private static final int BATCH_ROWS = 256;

  private record Training(int pointsEach, int iterations) {}

  private static final Training REGIONS = new Training(256, 7);

  /** A rough start is enough, since the {@link CellAssignment} goes on with all rows. */
  private static final Training CELLS = new Training(24, 4);

  private final StoredVectors vectors;
  private final SplittableRandom random;

  Clustering(StoredVectors vectors, long seed) {
    this.vectors = vectors;
    this.random = new SplittableRandom(seed);
  }

  /** The cells of each region. No region or cell is empty. */
  List<List<Cell>> regions(int rows) {
    if (rows == 0) {
      return List.of();
    }
    List<int[]> regions = new ArrayList<>();
    split(IntStream.range(0, rows).toArray(), regions);
    List<Matrix> centroids = new ArrayList<>();
    for (int[] region : regions) {
      centroids.add(train(region, (region.length + CELL_ROWS - 1) / CELL_ROWS, CELLS));
    }
    CellMap map = new CellMap(centroids);
    return withGuests(map, CellAssignment.rowsByCell(vectors, map, regions), rows);
  }

  private List<List<Cell>> withGuests(CellMap map, int[][] rowsByCell, int rows) {
    GuestChoice choice = new GuestChoice(vectors, rows, map.centroids);
    float[] squaredRadii = new float[rowsByCell.length];
    for (int region = 0; region < map.regions(); region++) {
      for (int[] cells : map.neighbours(region, GuestChoice.NEIGHBOURS)) {
        if (rowsByCell[cells[0]].length > 0) {
          int[] filled = Arrays.stream(cells).filter(cell -> rowsByCell[cell].length > 0).toArray();
          squaredRadii[cells[0]] = choice.choose(rowsByCell[cells[0]], filled);
        }
      }
    }
    int[][] seconds = Groups.of(choice.seconds, rowsByCell.length);
    int[][] thirds = Groups.of(choice.thirds, rowsByCell.length);

    List<List<Cell>> regions = new ArrayList<>();
    for (int region = 0; region < map.regions(); region++) {
      List<Cell> cells = new ArrayList<>();
      for (int cell : map.cellsOf(region)) {
        if (rowsByCell[cell].length > 0) {
          int[] members = Cell.members(rowsByCell[cell], seconds[cell], thirds[cell]);
          cells.add(new Cell(map.centroids[cell], squaredRadii[cell], members));
        }
      }
      regions.add(cells);
    }
    regions.removeIf(List::isEmpty);
    return regions;
  }

  private void split(int[] rows, List<int[]> regions) {
    if (rows.length <= 2 * REGION_ROWS) {
      regions.add(rows);
      return;
    }
    int parts = Math.min(MAX_FAN_OUT, rows.length / REGION_ROWS);
    Matrix centroids = train(rows, parts, REGIONS);
    float[] origin = centroids.mean();
    Panels panels = Panels.byDistance(centroids.subtract(origin));
    Points points = new Points(vectors, BATCH_ROWS);
    int[] nearest = new int[rows.length];
    for (int from = 0; from < rows.length; from += BATCH_ROWS) {
      int count = points.read(rows, from, origin);
      System.arraycopy(panels.nearest(points.batch, count), 0, nearest, from, count);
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

  private Matrix train(int[] rows, int centroids, Training training) {
    int size =
        Math.max(
            centroids, Math.min(centroids * training.pointsEach(), SAMPLE_FLOATS / vectors.dim()));
    int[] sample = KMeans.sample(rows.length, size, random);
    Arrays.setAll(sample, i -> rows[sample[i]]);
    Points points = new Points(vectors, sample.length);
    points.read(sample, 0, new float[vectors.dim()]);
    return KMeans.train(points.batch, centroids, training.iterations(), random);
  }
}
