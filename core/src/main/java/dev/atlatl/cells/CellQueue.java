package dev.atlatl.cells;

import dev.atlatl.vector.Kernels;
import dev.atlatl.vector.QueryCode;
import dev.atlatl.vector.Ranking;
import dev.atlatl.vector.SignCodes;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The cells of a snapshot, nearest first. It estimates the cells of the nearest regions from their
 * codes, and measures a cell only when its estimate says that it may be next.
 */
final class CellQueue {
  private static final Kernels KERNELS = Kernels.ACTIVE;

  /** How many deviations a cell's estimate is lowered by. */
  private static final float SLACK = 0.5f;

  /** When a cell comes from the last third of the open regions, half as many more are opened. */
  private static final double REGIONS_AHEAD = 1.5;

  private static final int FIRST_REGIONS = 4;

  private final RegionQueue regions;
  private final Workspace work;
  private final boolean byProduct;
  private final int expected;

  /** Every cell whose estimate is at most this is measured. */
  private float measuredTo = Float.MAX_VALUE;

  /** About this many cells will be taken. */
  CellQueue(RegionQueue regions, Workspace work, boolean byProduct, int expected) {
    this.regions = regions;
    this.work = work;
    this.byProduct = byProduct;
    this.expected = expected;
  }

  @Nullable NearCell next() {
    Ranking measured = work.measuredCells;
    while (measured.peek() > measuredTo) {
      if (measuredTo < Float.MAX_VALUE) {
        measuredTo = work.cells.limitOf(measured.length() == 0 ? expected : measured.length() / 2);
        measure(0);
      } else if (!openRegions(Math.max(regions.size(), FIRST_REGIONS + expected / 8))) {
        return null;
      }
    }
    float rank = measured.peek();
    int position = work.estimatedPositions[measured.take()];
    if (REGIONS_AHEAD * (work.cellOrigins.region(position) + 1) > regions.size()) {
      openRegions((regions.size() + 1) / 2);
    }
    return new NearCell(regionAt(position), cellAt(position), rank);
  }

  private OpenRegion regionAt(int position) {
    return regions.get(work.cellOrigins.region(position));
  }

  private int cellAt(int position) {
    return work.cellOrigins.slot(position);
  }

  /** Measures the cells from this position on whose estimates are low enough. */
  private void measure(int from) {
    int count = work.cells.takeAtMost(measuredTo, from);
    if (count == 0) {
      return;
    }

    Ranking measured = work.measuredCells;
    int first = measured.extend(Kernels.padded(count));
    if (measured.length() > work.estimatedPositions.length) {
      work.estimatedPositions = Arrays.copyOf(work.estimatedPositions, 2 * measured.length());
    }
    int[] positions = work.estimatedPositions;
    System.arraycopy(work.cells.taken(), 0, positions, first, count);
    float[] ranks = measured.scores();
    for (int i = first; i < first + count; i++) {
      ranks[i] = rankOf(regionAt(positions[i]), cellAt(positions[i]));
    }
    Arrays.fill(ranks, first + count, measured.length(), Float.POSITIVE_INFINITY);
    measured.start(Math.max(expected, measured.length() / 2));
  }

  private float rankOf(OpenRegion open, int cell) {
    float[] query = open.query().vector;
    int[] centroids = open.region().centroids();
    int offset = cell * (query.length / 2);
    float centroidScore =
        byProduct
            ? open.centreScore() - KERNELS.halfDot(query, centroids, offset)
            : KERNELS.halfSquaredDistance(query, centroids, offset) / 2;
    return centroidScore - open.region().reach(cell);
  }

  private boolean openRegions(int count) {
    int firstNew = regions.size();
    if (!regions.open(count)) {
      return false;
    }
    int from = work.cells.length();
    for (int number = firstNew; number < regions.size(); number++) {
      estimateCells(regions.get(number));
    }
    if (measuredTo == Float.MAX_VALUE) {
      measuredTo = Float.NEGATIVE_INFINITY;
    } else if (measuredTo > Float.NEGATIVE_INFINITY) {
      measure(from);
    }
    return true;
  }

  private void estimateCells(OpenRegion open) {
    QueryCode code = open.query().code;
    float length = byProduct ? 1 : (float) Math.sqrt(2 * open.centreScore());
    code.aim(open.centreScore(), SLACK * SignCodes.DEVIATION * length);
    int blocks = SignCodes.blocksFor(open.region().cells());
    int position = work.cells.extend(blocks * Kernels.LANES);
    KERNELS.estimate(open.region().centroidCodes(), 0, blocks, code, work.cells.scores(), position);
    work.cellOrigins.set(position, open.number(), 0, blocks);
  }
}
