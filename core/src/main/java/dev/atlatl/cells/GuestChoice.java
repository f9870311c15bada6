package dev.atlatl.cells;

import dev.atlatl.Metric;
import dev.atlatl.vector.Kernels;
import dev.atlatl.vector.Matrix;
import dev.atlatl.vector.Order;
import dev.atlatl.vector.Panels;
import java.util.Arrays;

/**
 * Chooses a second cell for most rows, and a third for up to two in three.
 *
 * <p>A search misses one of a row's cells when the query lies along the row's residual p there. So
 * the next cell is the one whose residual r has the least loss {@code |r|² + λ Σ <r, p>² / |p|²}
 * (SOAR; Sun et al., NeurIPS 2023). Losses count in the {@code |p|²} of the row's own cell.
 */
final class GuestChoice {
  static final int NEIGHBOURS = 512;

  private static final Kernels KERNELS = Kernels.ACTIVE;
  private static final int BATCH_ROWS = 64;
  private static final float LAMBDA = 1.5f;

  /** A larger cell holds mostly equal rows, which would all crowd into one other. */
  private static final int MAX_CELL_ROWS = 2048;

  /** A guest with a larger loss is not worth its scan. */
  private static final float MAX_SECOND_LOSS = 2.55f;

  private static final float MAX_THIRD_LOSS = 3.5f;

  /** By row: a cell, or -1. */
  final int[] seconds;

  final int[] thirds;

  private final float[][] centroids;
  private final double thirdShare;
  private final Points points;
  private final Panels panels;
  private final Matrix residuals;
  private final float[] scores = new float[BATCH_ROWS * NEIGHBOURS];
  private final float[][] losses = new float[BATCH_ROWS][NEIGHBOURS];
  private final float[] rowScores = new float[NEIGHBOURS];
  private final float[] squares = new float[BATCH_ROWS];
  private final float[] ones = new float[NEIGHBOURS];
  private final float[] own;
  private final float[] other;

  GuestChoice(StoredVectors vectors, int rows, float[][] centroids) {
    this.centroids = centroids;
    // The best products come from few long rows, so most third copies would only be in the way.
    thirdShare = vectors.metric() == Metric.DOT ? 0 : 2.0 / 3;
    seconds = new int[rows];
    Arrays.fill(seconds, -1);
    thirds = seconds.clone();
    Arrays.fill(ones, 1);
    points = new Points(vectors, BATCH_ROWS);
    panels = new Panels(vectors.dim());
    residuals = new Matrix(BATCH_ROWS, vectors.dim());
    own = new float[vectors.dim()];
    other = new float[vectors.dim()];
  }

  /** Chooses for the rows of the first cell among the others, and returns its squared radius. */
  float choose(int[] rows, int[] cells) {
    float[] origin = centroids[cells[0]];
    panels.select(centroids, cells, origin);
    float squaredRadius = 0;
    for (int from = 0; from < rows.length; from += BATCH_ROWS) {
      int count = points.read(rows, from, origin);
      for (int i = 0; i < count; i++) {
        points.batch.get(i, own);
        squares[i] = KERNELS.dot(own, own);
        squaredRadius += squares[i] / rows.length;
      }
      if (rows.length <= MAX_CELL_ROWS) {
        int[] batch = Arrays.copyOfRange(rows, from, from + count);
        chooseThirds(batch, chooseSeconds(batch, cells), cells);
      }
    }
    return squaredRadius;
  }

  /** Returns the places in the batch of the rows that got one, by their loss. */
  private int[] chooseSeconds(int[] rows, int[] cells) {
    KERNELS.score(points.batch, 0, rows.length, panels, scores);
    float[] least = new float[rows.length];
    int chosen = 0;
    for (int i = 0; i < rows.length; i++) {
      least[i] = Float.POSITIVE_INFINITY;
      if (squares[i] >= Float.MIN_NORMAL) {
        float[] loss = losses[i];
        readScores(i);
        KERNELS.addScaled(ones, 2 / squares[i], rowScores, loss);
        loss[0] = Float.POSITIVE_INFINITY;
        int best = addAlong(loss, cells.length, squares[i], squares[i], squares[i]);
        if (loss[best] <= MAX_SECOND_LOSS) {
          seconds[rows[i]] = cells[best];
          least[i] = loss[best];
          loss[best] = Float.POSITIVE_INFINITY;
          chosen++;
        }
      }
    }
    return Arrays.copyOf(Order.ascending(least), chosen);
  }

  /** Rows whose second cell loses least lie where many cells meet, and gain most from a third. */
  private void chooseThirds(int[] rows, int[] places, int[] cells) {
    int count = Math.min(places.length, (int) (rows.length * thirdShare));
    for (int i = 0; i < count; i++) {
      points.batch.get(places[i], own);
      KERNELS.subtract(centroids[seconds[rows[places[i]]]], centroids[cells[0]], other);
      KERNELS.subtract(own, other, other);
      residuals.set(i, other);
    }
    KERNELS.score(residuals, 0, count, panels, scores);
    for (int i = 0; i < count; i++) {
      points.batch.get(places[i], own);
      residuals.get(i, other);
      readScores(i);
      float[] loss = losses[places[i]];
      int best =
          addAlong(
              loss,
              cells.length,
              squares[places[i]],
              KERNELS.dot(other, other),
              KERNELS.dot(own, other));
      thirds[rows[places[i]]] = loss[best] <= MAX_THIRD_LOSS ? cells[best] : -1;
    }
  }

  private void readScores(int place) {
    System.arraycopy(scores, place * panels.width(), rowScores, 0, panels.width());
  }

  /**
   * Adds the term of the residual p whose scores were read, and returns the best column. It takes
   * the products of p and the row's own residual o. For a column u, {@code <r, p> = <o - u, p>}.
   */
  private int addAlong(float[] loss, int columns, float oo, float pp, float op) {
    float weight = (float) Math.sqrt(LAMBDA / ((double) oo * pp));
    float[] halfSquares = panels.bias();

    for (int column = 0; column < columns; column++) {
      float along = (op + rowScores[column] - halfSquares[column]) * weight;
      loss[column] += along * along;
    }
    return KERNELS.argmin(loss, 0, panels.width());
  }
}
