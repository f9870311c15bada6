package dev.atlatl.cells;

import dev.atlatl.vector.Groups;
import dev.atlatl.vector.Kernels;
import dev.atlatl.vector.Panels;
import java.util.Arrays;
import java.util.List;

/**
 * Gives each row its cell, by rounds of k-means that cross the borders of regions. A row chooses
 * only among the neighbours of its present cell, which keeps the time linear.
 */
final class CellAssignment {
  private static final Kernels KERNELS = Kernels.ACTIVE;
  private static final int ROUNDS = 2;
  private static final int NEIGHBOURS = 96;
  private static final int BATCH_ROWS = 32;

  private final Points points;
  private final Panels panels;
  private final float[] point;
  private final float[] shift;
  private final CellMap map;
  private final int[] cellOfRow;

  /** By cell, for the rows that it has got in this round: their number and their residuals' sum. */
  private final int[] sizes;

  private final float[][] sums;

  private CellAssignment(StoredVectors vectors, CellMap map, int rows) {
    points = new Points(vectors, BATCH_ROWS);
    panels = new Panels(vectors.dim());
    point = new float[vectors.dim()];
    shift = new float[vectors.dim()];
    this.map = map;
    cellOfRow = new int[rows];
    sizes = new int[map.centroids.length];
    sums = new float[sizes.length][vectors.dim()];
  }

  /** The rows of each cell. It moves the map's centroids to their means. */
  static int[][] rowsByCell(StoredVectors vectors, CellMap map, List<int[]> rowsByRegion) {
    int rows = rowsByRegion.stream().mapToInt(region -> region.length).sum();
    return new CellAssignment(vectors, map, rows).run(rowsByRegion);
  }

  private int[][] run(List<int[]> rowsByRegion) {
    for (int region = 0; region < map.regions(); region++) {
      assign(rowsByRegion.get(region), map.cellsOf(region));
    }
    int[][] rowsByCell = endRound();
    int[][] neighbours = new int[sizes.length][];
    for (int region = 0; region < map.regions(); region++) {
      for (int[] cells : map.neighbours(region, NEIGHBOURS)) {
        neighbours[cells[0]] = cells;
      }
    }
    for (int round = 0; round < ROUNDS; round++) {
      for (int cell = 0; cell < sizes.length; cell++) {
        assign(rowsByCell[cell], neighbours[cell]);
      }
      rowsByCell = endRound();
    }
    return rowsByCell;
  }

  /** Ties go to the first cell, so equal rows stay where they are. */
  private void assign(int[] rows, int[] cells) {
    if (rows.length == 0) {
      return;
    }
    float[] origin = map.centroids[cells[0]];
    panels.select(map.centroids, cells, origin);
    for (int from = 0; from < rows.length; from += BATCH_ROWS) {
      int[] nearest = panels.nearest(points.batch, points.read(rows, from, origin));
      for (int i = 0; i < nearest.length; i++) {
        int cell = cells[nearest[i]];
        cellOfRow[rows[from + i]] = cell;
        sizes[cell]++;
        points.batch.get(i, point);
        KERNELS.subtract(origin, map.centroids[cell], shift);
        KERNELS.addScaled(point, 1, shift, point);
        KERNELS.addScaled(sums[cell], 1, point, sums[cell]);
      }
    }
  }

  private int[][] endRound() {
    for (int cell = 0; cell < sizes.length; cell++) {
      float[] centroid = map.centroids[cell];
      KERNELS.addScaled(centroid, 1f / Math.max(1, sizes[cell]), sums[cell], centroid);
      Arrays.fill(sums[cell], 0);
    }
    Arrays.fill(sizes, 0);
    return Groups.of(cellOfRow, sizes.length);
  }
}
