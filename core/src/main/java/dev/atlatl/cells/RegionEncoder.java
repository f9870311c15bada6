package dev.atlatl.cells;

import static dev.atlatl.vector.Kernels.LANES;

import dev.atlatl.Metric;
import dev.atlatl.vector.Distance;
import dev.atlatl.vector.HalfVectors;
import dev.atlatl.vector.Kernels;
import dev.atlatl.vector.Matrix;
import dev.atlatl.vector.Rotation;
import dev.atlatl.vector.SignCodes;
import java.util.Arrays;
import java.util.List;

/**
 * Encodes the cells of one region. With centre m, centroid c and residual {@code r = x - c}, codes
 * estimate {@code |q - x|² / 2 = |q - c|² / 2 + |r|² / 2 - <r, (q - m) - (c - m)>}, or for the dot
 * product {@code -<q, c> - <r, q>}.
 */
final class RegionEncoder {
  /** Past this many cell radii from the centre, rounding q - m would swamp a cell's residuals. */
  private static final float MAX_SHARED_RADII = 3;

  /**
   * Of two cells at one distance, the tighter holds more neighbours. This share of its squared
   * radius counts.
   */
  private static final float WIDE_CELL_PENALTY = 0.3f;

  private final StoredVectors vectors;
  private final Rotation rotation;
  private final Rotation.Scratch scratch;
  private final List<Cell> cells;
  private final boolean byProduct;
  private final float[] zero;
  private final float[] centre;
  private final Matrix centroids;
  private float reach;

  RegionEncoder(StoredVectors vectors, Rotation rotation, List<Cell> cells) {
    this.vectors = vectors;
    this.rotation = rotation;
    this.cells = cells;
    scratch = new Rotation.Scratch(rotation.dim());
    byProduct = vectors.metric() == Metric.DOT;
    zero = new float[rotation.dim()];
    centroids = new Matrix(cells.size(), rotation.dim());
    float[] rotated = new float[rotation.dim()];
    for (int cell = 0; cell < cells.size(); cell++) {
      rotation.apply(cells.get(cell).centroid(), 1, rotated, scratch);
      centroids.set(cell, rotated);
    }
    centre = centroids.mean();
    centroids.subtract(centre);
  }

  Region encode() {
    int[] firstBlock = new int[cells.size() + 1];
    for (int cell = 0; cell < cells.size(); cell++) {
      firstBlock[cell + 1] = firstBlock[cell] + SignCodes.blocksFor(cells.get(cell).size());
    }
    SignCodes codes = new SignCodes(firstBlock[cells.size()], rotation.dim());
    SignCodes centroidCodes = new SignCodes(SignCodes.blocksFor(cells.size()), rotation.dim());
    int[] rows = new int[firstBlock[cells.size()] * LANES];
    Arrays.fill(rows, -1);
    Region region =
        new Region(
            firstBlock,
            new int[cells.size()],
            new int[cells.size()],
            HalfVectors.roundAndPack(centroids),
            centroidCodes.array(),
            codes.array(),
            rows);
    for (int cell = 0; cell < cells.size(); cell++) {
      encodeCell(cell, region, codes, centroidCodes);
    }
    return region;
  }

  /** Valid after {@link #encode}. */
  RegionSummary summary() {
    return new RegionSummary(centre, reach);
  }

  private void encodeCell(int index, Region region, SignCodes codes, SignCodes centroidCodes) {
    Cell cell = cells.get(index);
    float[] centroid = centroids.row(index);
    float squaredOffset = Kernels.ACTIVE.dot(centroid, centroid);
    float squaredRadius = cell.squaredRadius();
    boolean ownOrigin =
        !byProduct && squaredOffset > MAX_SHARED_RADII * MAX_SHARED_RADII * squaredRadius;
    float cellReach = byProduct ? reachOf(squaredRadius) : -WIDE_CELL_PENALTY * squaredRadius / 2;
    region.ownOrigin()[index] = ownOrigin ? 1 : 0;
    region.reach()[index] = Float.floatToRawIntBits(cellReach);
    centroidCodes.set(index, centroid, (byProduct ? 0 : squaredOffset / 2) - cellReach, zero);
    reach = byProduct ? Math.max(reach, reachOf(squaredOffset + squaredRadius)) : 0;

    int firstSlot = region.firstBlock()[index] * LANES;
    System.arraycopy(cell.rows(), 0, region.rows(), firstSlot, cell.rows().length);
    System.arraycopy(
        cell.guests(), 0, region.rows(), firstSlot + cell.rows().length, cell.guests().length);
    StoredVectors.Buffer buffer = new StoredVectors.Buffer(vectors.dim());
    float[] residual = new float[rotation.dim()];
    for (int slot = firstSlot; slot < firstSlot + cell.size(); slot++) {
      float[] vector = vectors.get(region.rows()[slot], buffer);
      rotation.apply(Distance.forClustering(vector, vectors.metric()), 1, residual, scratch);
      for (int i = 0; i < residual.length; i++) {
        residual[i] = residual[i] - centre[i] - centroid[i];
      }
      float bias = byProduct ? 0 : Kernels.ACTIVE.dot(residual, residual) / 2;
      codes.set(slot, residual, bias, byProduct || ownOrigin ? zero : centroid);
    }
  }

  /** The best of a cell's rows lies about three deviations along a query. */
  private float reachOf(float squaredRadius) {
    return (float) Math.sqrt(squaredRadius * Math.min(1, 9.0 / vectors.dim()));
  }
}
