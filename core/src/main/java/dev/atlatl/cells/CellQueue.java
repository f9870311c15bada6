package dev.atlatl.cells;

import dev.atlatl.Metric;
import dev.atlatl.vector.Kernels;
import dev.atlatl.vector.Ranking;
import dev.atlatl.vector.SignCodes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The cells of a snapshot, nearest first. It ranks all regions, estimates the cells of the nearest
 * ones from their codes, and measures a cell only when its estimate says that it may be next.
 */
final class CellQueue {
  private static final Kernels KERNELS = Kernels.ACTIVE;

  /** How many deviations a cell's estimate is lowered by. */
  private static final float SLACK = 0.5f;

  /** For each region that has given a cell, this many are open. */
  private static final int REGIONS_AHEAD = 3;

  private static final int FIRST_REGIONS = 6;

  private final CellsSearcher index;
  private final int[] shards;
  private final Visits visits;
  private final Workspace work;
  private final boolean byProduct;
  private final List<OpenRegion> open = new ArrayList<>();
  private final int[] firstRegionOfShard;
  private final int expected;
  private float score;

  /** The workspace holds the rotated query. About this many cells will be taken. */
  CellQueue(CellsSearcher index, int[] shards, Visits visits, Workspace work, int expected) {
    this.index = index;
    this.shards = shards;
    this.visits = visits;
    this.work = work;
    this.expected = expected;
    byProduct = index.schema.metric() == Metric.DOT;
    firstRegionOfShard = new int[shards.length + 1];
    for (int i = 0; i < shards.length; i++) {
      firstRegionOfShard[i + 1] = firstRegionOfShard[i] + index.regions[shards[i]].length;
    }
    rankRegions();
    openRegions(FIRST_REGIONS + expected / 4);
  }

  OpenRegion region(int number) {
    return open.get(number);
  }

  /** Returns the next cell's position, or -1. */
  int next() {
    Ranking measured = work.measuredCells;
    while (work.cells.peek() < measured.peek() || measured.peek() == Float.POSITIVE_INFINITY) {
      if (work.cells.peek() < Float.POSITIVE_INFINITY) {
        measureNext();
      } else if (!openRegions(open.size() + 1)) {
        return -1;
      }
    }
    float rank = measured.peek();
    int position = work.estimatedPositions[measured.take()];
    OpenRegion region = regionAt(position);
    score = rank + reach(region, cellAt(position));
    if (REGIONS_AHEAD * (region.number() + 1) > open.size()) {
      openRegions(open.size());
    }
    return position;
  }

  /** Measures a batch of cells, so that their centroids come from memory side by side. */
  private void measureNext() {
    Ranking measured = work.measuredCells;
    int batch = measured.length() == 0 ? expected : measured.length() / 2;
    int first = measured.extend(Kernels.padded(batch));
    if (measured.length() > work.estimatedPositions.length) {
      work.estimatedPositions = Arrays.copyOf(work.estimatedPositions, 2 * measured.length());
    }
    int[] positions = work.estimatedPositions;
    int end = first;
    while (end < first + batch && work.cells.peek() < Float.POSITIVE_INFINITY) {
      positions[end++] = work.cells.take();
    }
    float[] ranks = measured.scores();
    for (int i = first; i < end; i++) {
      ranks[i] = measure(regionAt(positions[i]), cellAt(positions[i]));
    }
    Arrays.fill(ranks, end, measured.length(), Float.POSITIVE_INFINITY);
    measured.start(batch);
  }

  OpenRegion regionAt(int position) {
    return open.get(work.cellOrigins.region(position));
  }

  int cellAt(int position) {
    return work.cellOrigins.slot(position);
  }

  /** What the centroid of the last cell scores: half its squared distance, or minus its product. */
  float score() {
    return score;
  }

  private float measure(OpenRegion region, int cell) {
    float[] query = region.query().vector;
    int[] centroids = region.region().centroids();
    int offset = cell * (query.length / 2);
    float centroidScore =
        byProduct
            ? region.centreScore() - KERNELS.halfDot(query, centroids, offset)
            : KERNELS.halfSquaredDistance(query, centroids, offset) / 2;
    return centroidScore - reach(region, cell);
  }

  private static float reach(OpenRegion region, int cell) {
    return Float.intBitsToFloat(region.region().reach()[cell]);
  }

  private void rankRegions() {
    int count = firstRegionOfShard[shards.length];
    work.regions.extend(Kernels.padded(count));
    float[] scores = work.regions.scores();
    Arrays.fill(scores, count, work.regions.length(), Float.POSITIVE_INFINITY);
    int position = 0;
    for (int shard : shards) {
      for (RegionSummary region : index.regions[shard]) {
        scores[position++] = centreScore(region) - region.reach();
      }
    }
    work.regions.start(2 * FIRST_REGIONS);
  }

  private float centreScore(RegionSummary region) {
    return byProduct
        ? -KERNELS.dot(work.rotated, region.centre())
        : KERNELS.squaredDistance(work.rotated, region.centre()) / 2;
  }

  /** Opens up to this many more regions, and returns whether there was any. */
  private boolean openRegions(int count) {
    if (work.regions.peek() == Float.POSITIVE_INFINITY) {
      return false;
    }
    int[] places = new int[count];
    int[] numbers = new int[count];
    int found = 0;
    for (; found < count && work.regions.peek() < Float.POSITIVE_INFINITY; found++) {
      int position = work.regions.take();
      int place = Arrays.binarySearch(firstRegionOfShard, position);
      places[found] = place < 0 ? -place - 2 : place;
      numbers[found] = position - firstRegionOfShard[places[found]];
    }
    visits.preload(Arrays.copyOf(places, found));
    for (int i = 0; i < found; i++) {
      Visits.Visit visit = visits.get(places[i]);
      if (!visit.done()) {
        estimateCells(visit, numbers[i]);
      }
    }
    work.cells.start(expected * 3 / 2);
    return true;
  }

  private void estimateCells(Visits.Visit visit, int number) {
    RegionSummary summary = index.regions[shards[visit.index()]][number];
    Region region = visit.shard().region(number);
    Workspace.Shifted query = work.fromRegion(open.size());
    float centreScore = centreScore(summary);
    shift(summary.centre(), query.vector);
    float length = byProduct ? 1 : (float) Math.sqrt(2 * centreScore);
    query.code.set(query.vector, length);
    query.code.aim(centreScore, SLACK * SignCodes.DEVIATION * length);
    int blocks = SignCodes.blocksFor(region.cells());
    int position = work.cells.extend(blocks * Kernels.LANES);
    KERNELS.estimate(region.centroidCodes(), 0, blocks, query.code, work.cells.scores(), position);
    work.cellOrigins.set(position, open.size(), 0, blocks);
    open.add(new OpenRegion(open.size(), visit, region, query, centreScore));
  }

  private void shift(float[] centre, float[] into) {
    float[] query = work.rotated;
    float weight = byProduct ? 0 : 1;
    for (int i = 0; i < into.length; i++) {
      into[i] = query[i] - weight * centre[i];
    }
  }
}
