package dev.atlatl.cells;

import dev.atlatl.vector.Centroids;
import dev.atlatl.vector.Groups;
import dev.atlatl.vector.Kernels;
import dev.atlatl.vector.Matrix;
import dev.atlatl.vector.Order;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Gives each row its nearest cell, also across the border of its region, and most rows a second.
 *
 * <p>A search misses a row's first cell when the query lies along the residual r. So the second is
 * the cell whose residual r' minimizes {@code |r'|² + λ <r', r>² / |r|²} (SOAR; Sun et al., NeurIPS
 * 2023).
 */
final class CellAssignment {
  private static final int CANDIDATE_CELLS = 2048;
  private static final int CANDIDATE_REGIONS = 16;
  private static final int PILOT_ROWS = 256;
  private static final int SPARE_CELLS = 64;
  private static final int BATCH_ROWS = 64;
  private static final int MAX_MEAN_ROWS = 1024;
  private static final float LAMBDA = 1.3f;

  /** A second cell whose loss is more than this many times {@code |r|²} is not worth its scan. */
  private static final float MAX_LOSS = 2.5f;

  private final StoredVectors vectors;
  private final List<float[]> centroids = new ArrayList<>();
  private final List<float[]> regionMeans;
  private final int[] firstCellOfRegion;
  private final int[] nearestCell;
  private final int[] secondCell;

  CellAssignment(StoredVectors vectors, int rows, List<Matrix> centroidsByRegion) {
    this.vectors = vectors;
    regionMeans = centroidsByRegion.stream().map(Matrix::mean).toList();
    firstCellOfRegion = new int[regionMeans.size() + 1];
    for (int region = 0; region < regionMeans.size(); region++) {
      Matrix cells = centroidsByRegion.get(region);
      IntStream.range(0, cells.rows()).mapToObj(cells::row).forEach(centroids::add);
      firstCellOfRegion[region + 1] = centroids.size();
    }
    nearestCell = new int[rows];
    secondCell = new int[rows];
  }

  List<List<Cell>> cells(List<int[]> rowsByRegion) {
    for (int region = 0; region < rowsByRegion.size(); region++) {
      int[] members = rowsByRegion.get(region);
      assign(members, worthwhile(candidatesFor(region), members));
    }
    int[][] rows = Groups.of(nearestCell, centroids.size());
    int[][] guests = Groups.of(secondCell, centroids.size());
    return IntStream.range(0, regionMeans.size())
        .mapToObj(
            region ->
                cellsOf(region)
                    .filter(cell -> rows[cell].length > 0)
                    .mapToObj(cell -> cell(rows[cell], guests[cell]))
                    .toList())
        .filter(cells -> !cells.isEmpty())
        .toList();
  }

  /** The centroid moves to the mean of all the cell's rows, since training saw only a sample. */
  private Cell cell(int[] rows, int[] guests) {
    Matrix points = vectors.points(rows, 0, Math.min(rows.length, MAX_MEAN_ROWS));
    float[] centroid = points.mean();
    float[] residuals = points.subtract(centroid).values();
    // A few guests are not worth a block of codes of their own.
    int excess = (rows.length + guests.length) % Kernels.LANES;
    int kept = guests.length - (excess <= Math.min(guests.length, Kernels.LANES / 2) ? excess : 0);
    return new Cell(
        centroid,
        Kernels.ACTIVE.dot(residuals, residuals) / points.rows(),
        rows,
        Arrays.copyOf(guests, kept));
  }

  /** As many of the candidates as nearly all of a few rows choose from. */
  private int[] worthwhile(int[] candidates, int[] rows) {
    if (rows.length < 4 * PILOT_ROWS) {
      return candidates;
    }
    int[] pilot =
        IntStream.range(0, PILOT_ROWS).map(i -> rows[i * (rows.length / PILOT_ROWS)]).toArray();
    assign(pilot, candidates);
    int[] place = new int[centroids.size()];
    IntStream.range(0, candidates.length).forEach(i -> place[candidates[i]] = i);
    int[] farthestChoices =
        Arrays.stream(pilot)
            .map(
                row ->
                    Math.max(
                        place[nearestCell[row]], secondCell[row] < 0 ? 0 : place[secondCell[row]]))
            .sorted()
            .toArray();
    return Arrays.copyOf(
        candidates,
        Math.min(candidates.length, farthestChoices[PILOT_ROWS * 96 / 100] + SPARE_CELLS));
  }

  private void assign(int[] rows, int[] cells) {
    Centroids candidates = new Centroids(centroidsOf(cells));
    Matrix scores = new Matrix(BATCH_ROWS, candidates.width());
    float[][] between = new float[cells.length][];
    float[] point = new float[vectors.dim()];
    float[] fromRow = new float[candidates.width()];
    float[] losses = new float[candidates.width()];
    for (int from = 0; from < rows.length; from += BATCH_ROWS) {
      Matrix points = vectors.points(rows, from, Math.min(rows.length, from + BATCH_ROWS));
      candidates.score(points, scores);
      for (int i = 0; i < points.rows(); i++) {
        scores.get(i, fromRow);
        points.get(i, point);
        int nearest = Kernels.ACTIVE.argmin(fromRow, 0, fromRow.length);
        if (between[nearest] == null) {
          Matrix fromCell = new Matrix(1, candidates.width());
          candidates.score(centroidsOf(cells[nearest]), fromCell);
          between[nearest] = fromCell.values();
        }
        int second =
            secondOf(
                nearest,
                Kernels.ACTIVE.dot(point, point) / 2,
                fromRow,
                between[nearest],
                losses,
                cells.length);
        nearestCell[rows[from + i]] = cells[nearest];
        secondCell[rows[from + i]] = second < 0 ? -1 : cells[second];
      }
    }
  }

  /** Takes the {@link Centroids#score scores} of a row and of its nearest cell. */
  private static int secondOf(
      int nearest, float halfSquare, float[] fromRow, float[] fromCell, float[] losses, int cells) {
    float own = fromRow[nearest] + halfSquare;
    if (own < Float.MIN_NORMAL) {
      return -1;
    }
    float inverse = 1 / own;
    float shift = own + halfSquare + fromCell[nearest];
    for (int i = 0; i < cells; i++) {
      // <r', r> / |r|², by the law of cosines.
      float along = (shift + fromRow[i] - fromCell[i]) * (inverse * 0.5f);
      losses[i] = (fromRow[i] + halfSquare) * inverse + LAMBDA * along * along;
    }
    Arrays.fill(losses, cells, losses.length, Float.POSITIVE_INFINITY);
    losses[nearest] = Float.POSITIVE_INFINITY;
    int second = Kernels.ACTIVE.argmin(losses, 0, losses.length);
    return losses[second] <= MAX_LOSS ? second : -1;
  }

  /** A region's own cells, and the cells of other regions that lie nearest to one of them. */
  private int[] candidatesFor(int region) {
    int[] own = cellsOf(region).toArray();
    float[] mean = regionMeans.get(region);
    float[] toRegion = new float[regionMeans.size()];
    for (int other = 0; other < toRegion.length; other++) {
      toRegion[other] = Kernels.ACTIVE.squaredDistance(mean, regionMeans.get(other));
    }
    int[] foreign =
        ascending(toRegion)
            .filter(other -> other != region)
            .limit(CANDIDATE_REGIONS)
            .flatMap(this::cellsOf)
            .toArray();
    int[] nearestOwn = new Centroids(centroidsOf(own)).nearest(centroidsOf(foreign));
    float[] toOwn = new float[foreign.length];
    for (int i = 0; i < foreign.length; i++) {
      toOwn[i] =
          Kernels.ACTIVE.squaredDistance(
              centroids.get(foreign[i]), centroids.get(own[nearestOwn[i]]));
    }
    return IntStream.concat(Arrays.stream(own), ascending(toOwn).map(i -> foreign[i]))
        .limit(CANDIDATE_CELLS)
        .toArray();
  }

  private static IntStream ascending(float[] keys) {
    return Arrays.stream(Order.ascending(keys));
  }

  private IntStream cellsOf(int region) {
    return IntStream.range(firstCellOfRegion[region], firstCellOfRegion[region + 1]);
  }

  private Matrix centroidsOf(int... cells) {
    return Matrix.of(Arrays.stream(cells).mapToObj(centroids::get).toList(), vectors.dim());
  }
}
