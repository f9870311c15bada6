package dev.atlatl.cells;

import static dev.atlatl.vector.Kernels.LANES;

import dev.atlatl.Metric;
import dev.atlatl.vector.HalfVectors;
import dev.atlatl.vector.Kernels;
import dev.atlatl.vector.Matrix;
import dev.atlatl.vector.Rotation;
import dev.atlatl.vector.SignCodes;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Encodes the cells of one region. With origin m, centroid c and residual {@code r = x - c}, codes
 * estimate {@code |q - x|² / 2 = |q - c|² / 2 + |r|² / 2 - <r, (q - m) - (c - m)>}, or for the dot
 * product {@code -<q, c> - <r, q>}.
 */
final class RegionEncoder {
  /** Past this many cell radii from the origin, rounding q - m would swamp a cell's residuals. */
  private static final float MAX_SHARED_RADII = 3;

  /**
   * Of two cells at one distance, the tighter holds more neighbours. This share of its squared
   * radius counts.
   */
  static final float WIDE_CELL_PENALTY = 0.3f;

  /** A region takes its shard's origin unless that puts this share more of its cells so far. */
  private static final double MORE_FAR_CELLS = 0.1;

  private static final int BATCH_ROWS = 32;

  private final StoredVectors vectors;
  private final Rotation rotation;
  private final Rotation.Scratch scratch;
  private final List<Cell> cells;
  private final boolean byProduct;
  private final float[] zero;
  private final float[] centre;
  private final Matrix centroids;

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
  }

  float[] centre() {
    return centre;
  }

  /** As {@link Outline} holds it. */
  float reach() {
    float reach = 0;
    for (int cell = 0; byProduct && cell < cells.size(); cell++) {
      reach =
          Math.max(reach, reachOf(squaredOffset(cell, centre) + cells.get(cell).squaredRadius()));
    }
    return reach;
  }

  /** Call it once. */
  Region encode(float[] shardOrigin) {
    boolean shares = !byProduct && suits(shardOrigin);
    float[] origin = shares ? shardOrigin : centre;
    centroids.subtract(origin);
    float[] shiftedCentre = Matrix.of(List.of(centre), centre.length).subtract(origin).row(0);
    int[] firstBlock = new int[cells.size() + 1];
    for (int cell = 0; cell < cells.size(); cell++) {
      firstBlock[cell + 1] = firstBlock[cell] + SignCodes.blocksFor(cells.get(cell).rows().length);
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
            rows,
            shares);
    Points points = new Points(vectors, BATCH_ROWS);
    for (int cell = 0; cell < cells.size(); cell++) {
      encodeCentroid(cell, region, shiftedCentre, centroidCodes);
      encodeRows(cell, region, origin, codes, points);
    }
    return region;
  }

  /** An origin many region radii away would also round the centroids too coarsely. */
  private boolean suits(float[] origin) {
    double squaredRadius =
        IntStream.range(0, cells.size())
            .mapToDouble(cell -> squaredOffset(cell, centre) + cells.get(cell).squaredRadius())
            .average()
            .orElse(0);
    return Kernels.ACTIVE.squaredDistance(centre, origin)
            <= MAX_SHARED_RADII * MAX_SHARED_RADII * squaredRadius
        && farCells(origin) <= farCells(centre) + MORE_FAR_CELLS * cells.size();
  }

  private long farCells(float[] origin) {
    return IntStream.range(0, cells.size())
        .filter(cell -> isFar(cell, squaredOffset(cell, origin)))
        .count();
  }

  private boolean isFar(int cell, float squaredOffset) {
    return squaredOffset > MAX_SHARED_RADII * MAX_SHARED_RADII * cells.get(cell).squaredRadius();
  }

  private float squaredOffset(int cell, float[] from) {
    return Kernels.ACTIVE.squaredDistance(centroids.row(cell), from);
  }

  private void encodeCentroid(int cell, Region region, float[] shiftedCentre, SignCodes codes) {
    float squaredRadius = cells.get(cell).squaredRadius();
    float reach = byProduct ? reachOf(squaredRadius) : -WIDE_CELL_PENALTY * squaredRadius / 2;
    region.ownOrigin()[cell] = !byProduct && isFar(cell, squaredOffset(cell, zero)) ? 1 : 0;
    region.reach()[cell] = Float.floatToRawIntBits(reach);
    float[] offset = centroids.select(new int[] {cell}).subtract(shiftedCentre).row(0);
    float bias = byProduct ? 0 : Kernels.ACTIVE.dot(offset, offset) / 2;
    codes.set(cell, offset, bias - reach, shiftedCentre);
  }

  private void encodeRows(int cell, Region region, float[] origin, SignCodes codes, Points points) {
    int[] rows = cells.get(cell).rows();
    int firstSlot = region.firstBlock()[cell] * LANES;
    System.arraycopy(rows, 0, region.rows(), firstSlot, rows.length);
    float[] centroid = centroids.row(cell);
    float[] queryOrigin = byProduct || region.ownOrigin()[cell] != 0 ? zero : centroid;
    float[] vector = new float[vectors.dim()];
    float[] residual = new float[rotation.dim()];
    for (int from = 0; from < rows.length; from += BATCH_ROWS) {
      for (int i = 0, count = points.read(rows, from, zero); i < count; i++) {
        points.batch.get(i, vector);
        rotation.apply(vector, 1, residual, scratch);
        Kernels.ACTIVE.subtract(residual, origin, residual);
        Kernels.ACTIVE.subtract(residual, centroid, residual);
        float bias = byProduct ? 0 : Kernels.ACTIVE.dot(residual, residual) / 2;
        codes.set(firstSlot + from + i, residual, bias, queryOrigin);
      }
    }
  }

  private float reachOf(float squaredRadius) {
    return (float) (Math.sqrt(squaredRadius) / radiusPerReach(vectors.dim()));
  }

  /** The best of a cell's rows lies about three deviations along a query. */
  static double radiusPerReach(int dim) {
    return Math.max(1, Math.sqrt(dim) / 3);
  }
}
