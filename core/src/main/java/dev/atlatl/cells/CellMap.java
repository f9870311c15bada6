package dev.atlatl.cells;

import dev.atlatl.vector.Kernels;
import dev.atlatl.vector.Matrix;
import dev.atlatl.vector.Order;
import dev.atlatl.vector.Panels;
import dev.atlatl.vector.Ranking;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Where the cells of a shard lie while it is built. They are numbered region by region. */
final class CellMap {
  /** A cell's neighbours are sought in so many regions around its own. */
  private static final int NEAR_REGIONS = 16;

  /** By cell. They move as the rows are assigned. */
  final float[][] centroids;

  private final float[][] regionMeans;
  private final int[] firstCellOfRegion;
  private final Panels panels;
  private final Ranking ranking = new Ranking();

  CellMap(List<Matrix> centroidsByRegion) {
    regionMeans = centroidsByRegion.stream().map(Matrix::mean).toArray(float[][]::new);
    centroids =
        centroidsByRegion.stream()
            .flatMap(cells -> IntStream.range(0, cells.rows()).mapToObj(cells::row))
            .toArray(float[][]::new);
    panels = new Panels(centroids[0].length);
    firstCellOfRegion = new int[regionMeans.length + 1];
    for (int region = 0; region < regionMeans.length; region++) {
      firstCellOfRegion[region + 1] =
          firstCellOfRegion[region] + centroidsByRegion.get(region).rows();
    }
  }

  int regions() {
    return regionMeans.length;
  }

  int[] cellsOf(int region) {
    return IntStream.range(firstCellOfRegion[region], firstCellOfRegion[region + 1]).toArray();
  }

  /** For each cell of a region: itself, then the nearest others, up to this many in all. */
  int[][] neighbours(int region, int count) {
    int[] around = cellsAround(region);
    panels.select(centroids, around, regionMeans[region]);

    List<float[]> ownCentroids =
        Arrays.asList(centroids).subList(firstCellOfRegion[region], firstCellOfRegion[region + 1]);
    Matrix own = Matrix.of(ownCentroids, regionMeans[region].length);
    int[][] neighbours = new int[own.rows()][];
    float[] scores = new float[own.rows() * panels.width()];
    Kernels.ACTIVE.score(own.subtract(regionMeans[region]), 0, own.rows(), panels, scores);
    for (int i = 0; i < neighbours.length; i++) {
      int from = i * panels.width();
      float[] row = Arrays.copyOfRange(scores, from, from + panels.width());
      row[i] = Float.POSITIVE_INFINITY;
      int[] places = lowest(row, count - 1);
      neighbours[i] = new int[1 + places.length];
      neighbours[i][0] = around[i];
      for (int j = 0; j < places.length; j++) {
        neighbours[i][1 + j] = around[places[j]];
      }
    }
    return neighbours;
  }

  /** The places of nearly this many of the lowest scores, in no order. */
  private int[] lowest(float[] scores, int most) {
    ranking.clear();
    ranking.extend(scores.length);
    System.arraycopy(scores, 0, ranking.scores(), 0, scores.length);
    int found = ranking.takeAtMost(ranking.closeLimitOf(most * 8 / 9), 0);
    return found <= most
        ? Arrays.copyOf(ranking.taken(), found)
        : Arrays.copyOf(Order.ascending(scores), most);
  }

  /** The region's own cells come first. */
  private int[] cellsAround(int region) {
    float[] distances = new float[regions()];
    for (int other = 0; other < distances.length; other++) {
      distances[other] = Kernels.ACTIVE.squaredDistance(regionMeans[region], regionMeans[other]);
    }
    distances[region] = -1;
    return Arrays.stream(Order.ascending(distances))
        .limit(NEAR_REGIONS)
        .flatMap(near -> Arrays.stream(cellsOf(near)))
        .toArray();
  }
}
