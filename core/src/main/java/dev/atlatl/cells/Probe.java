package dev.atlatl.cells;

import static dev.atlatl.vector.Kernels.LANES;

import dev.atlatl.Hit;
import dev.atlatl.Metric;
import dev.atlatl.shard.Request;
import dev.atlatl.snapshot.Effort;
import dev.atlatl.vector.Distance;
import dev.atlatl.vector.HalfVectors;
import dev.atlatl.vector.Kernels;
import dev.atlatl.vector.QueryCode;
import dev.atlatl.vector.Ranking;
import dev.atlatl.vector.SignCodes;
import java.util.List;

/**
 * One approximate search: it scans the codes of the nearest cells for as long as they still give
 * good candidates, then scores candidates exactly while one of them may be a hit.
 *
 * <p>A score is half a squared distance, or minus the product with the query at unit length. The
 * estimates are lowered by the effort's depth, in deviations of their error.
 */
final class Probe implements AutoCloseable {
  private static final Kernels KERNELS = Kernels.ACTIVE;

  private static final int USUAL_CELL_SLOTS = 160;

  /** How many of the best candidates tell whether the scan still pays. */
  private static final int LEADERS = 48;

  /** The share of them in the later half of a scan that has had its breadth. */
  private static final double USUAL_LATE_SHARE = 0.2;

  private static final int LEAST_GROUP = 6;

  private final Metric metric;
  private final int k;
  private final double breadth;
  private final float slack;
  private final float queryLength;
  private final Workspace work;
  private final Nearest nearest;
  private final Visits visits;
  private final CellsSearcher index;
  private final int[] shards;
  private double scanned;

  Probe(CellsSearcher index, Request request, Effort effort) {
    this.index = index;
    metric = index.schema.metric();
    k = request.k();
    shards = request.scope().shards();
    breadth = effort.breadth() * Effort.growthFor(k);
    slack = (float) effort.depth() * SignCodes.DEVIATION;
    work = Workspace.cleared(index.schema.dim(), index.rotation.dim());
    Distance distance = new Distance(metric, request.vector());
    queryLength = distance.queryLength();
    index.rotation.apply(
        request.vector(), metric == Metric.L2 ? 1 : 1 / queryLength, work.rotated, work.rotating);
    nearest = new Nearest(request, distance, work.stored);
    visits = new Visits(index.pool, request.scope(), nearest, breadth);
  }

  /**
   * What a code counts toward the breadth when only this share of rows passes a filter. Sparser
   * rows have their neighbours in more cells, though not in proportion.
   */
  static double weightOf(double share) {
    return Math.sqrt(share);
  }

  List<Hit> run() {
    CellQueue queue =
        new CellQueue(index, shards, visits, work, (int) (breadth / USUAL_CELL_SLOTS) + 4);
    scanUntil(breadth / 2, queue);
    // Many equal vectors spread over cells and shards, and the smallest ids may be in any of them.
    while (rerank(queue) >= Math.max(k, Effort.MEASURED_K)) {
      scanUntil(2 * scanned, queue);
    }
    return nearest.hits();
  }

  /** Scans at least this much, and then on while it pays. */
  private void scanUntil(double least, CellQueue queue) {
    double goal = least;
    for (int next = queue.next(); next >= 0; next = queue.next()) {
      scanned += scan(queue.regionAt(next), queue.cellAt(next), queue.score());
      if (scanned >= goal) {
        goal = Math.min(wantedBreadth(), 2 * scanned);
        if (goal < 1.15 * scanned) {
          return;
        }
      }
    }
  }

  /** More, the more of the best candidates came from the later half of the scan. */
  private double wantedBreadth() {
    Ranking candidates = work.candidates;
    // A row stands in up to two cells.
    int enough = (int) Math.min(2L * k, Integer.MAX_VALUE);
    float limit = candidates.limitOf(Math.max(LEADERS, enough));
    int best = KERNELS.countAtMost(candidates.scores(), candidates.length(), limit);
    if (best < enough) {
      return Double.POSITIVE_INFINITY;
    }
    int early =
        KERNELS.countAtMost(candidates.scores(), Kernels.padded(candidates.length() / 2), limit);
    double lateShare = 1 - (double) early / best;
    double need = (lateShare + 0.1) / (USUAL_LATE_SHARE + 0.1);
    return breadth * need * Math.sqrt(need);
  }

  /** Estimates a cell's rows, and returns what that counts toward the breadth. */
  private double scan(OpenRegion open, int cell, float centroidScore) {
    Region region = open.region();
    int first = region.firstBlock()[cell];
    int blocks = region.firstBlock()[cell + 1] - first;
    float fromCentroid =
        metric == Metric.DOT ? 1 : (float) Math.sqrt(2 * Math.max(0, centroidScore));
    QueryCode code = open.query().code;
    if (region.ownOrigin()[cell] != 0) {
      float[] shifted = work.fromCell.vector;
      HalfVectors.subtract(
          open.query().vector, region.centroids(), cell * (shifted.length / 2), shifted);
      code = work.fromCell.code;
      code.set(shifted, fromCentroid);
    }
    code.aim(centroidScore, slack * fromCentroid);
    long[] matching = open.visit().matching();
    if (matching == null) {
      estimate(open, code, first, blocks);
      return blocks * LANES;
    }
    int passed = 0;
    for (int block = first; block < first + blocks; block++) {
      int bits = passing(region.rows(), block * LANES, matching);
      if (bits != 0) {
        int position = estimate(open, code, block, 1);
        KERNELS.keep(work.candidates.scores(), position, bits);
        passed += Integer.bitCount(bits);
      }
    }
    return blocks * LANES * weightOf((double) passed / (blocks * LANES));
  }

  private int estimate(OpenRegion open, QueryCode code, int first, int blocks) {
    int position = work.candidates.extend(blocks * LANES);
    KERNELS.estimate(
        open.region().codes(), first, blocks, code, work.candidates.scores(), position);
    work.candidateOrigins.set(position, open.number(), first, blocks);
    return position;
  }

  /** A bit for each slot of a block whose row matches. Padding counts as row 0; it never scores. */
  private static int passing(int[] rows, int firstSlot, long[] matching) {
    int bits = 0;
    for (int lane = 0; lane < LANES; lane++) {
      int row = Math.max(0, rows[firstSlot + lane]);
      bits |= (int) (matching[row >> 6] >>> row & 1) << lane;
    }
    return bits;
  }

  /**
   * Takes candidates in small groups, so that their vectors come from memory side by side.
   *
   * @return how many of them tied with the last hit
   */
  private int rerank(CellQueue queue) {
    int tiesBefore = nearest.ties();
    Ranking candidates = work.candidates;
    candidates.start((int) Math.min(3L * k + 16, candidates.length()));
    CellsShard[] groupShards = new CellsShard[LANES];
    int[] groupRows = new int[LANES];
    for (int size = 1; size > 0; ) {
      float limit = Math.min(scoreOf(nearest.limit()), Float.MAX_VALUE);
      int wanted = Math.min(LANES, Math.max(LEAST_GROUP, nearest.missing()));
      for (size = 0; size < wanted && candidates.peek() <= limit; ) {
        int position = candidates.take();
        OpenRegion open = queue.region(work.candidateOrigins.region(position));
        int row = open.region().rows()[work.candidateOrigins.slot(position)];
        if (work.reranked.add((open.visit().index() + 1L) << Integer.SIZE | row)) {
          groupShards[size] = open.visit().shard();
          groupRows[size++] = row;
        }
      }
      for (int i = 0; i < size; i++) {
        work.touched += groupShards[i].vectors.touch(groupRows[i]);
      }
      for (int i = 0; i < size; i++) {
        nearest.offer(groupShards[i], groupRows[i]);
      }
    }
    return nearest.ties() - tiesBefore;
  }

  private float scoreOf(float distance) {
    return switch (metric) {
      case L2 -> distance * distance / 2;
      case COSINE -> distance;
      case DOT -> distance / queryLength;
    };
  }

  @Override
  public void close() {
    visits.close();
  }
}
