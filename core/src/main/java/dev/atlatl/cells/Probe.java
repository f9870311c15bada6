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
import dev.atlatl.vector.SignCodes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One approximate search: it scans the codes of the nearest cells for as long as they still give
 * good candidates, then scores candidates exactly while one of them may be a hit.
 *
 * <p>A score is half a squared distance, or minus the product with the query at unit length. The
 * estimates are lowered by the effort's depth, in deviations of their error.
 */
final class Probe implements AutoCloseable {
  private static final Kernels KERNELS = Kernels.ACTIVE;

  private static final int USUAL_CELL_SLOTS = 200;

  private final Metric metric;
  private final int k;
  private final Breadth breadth;
  private final float slack;
  private final Workspace work;
  private final Nearest nearest;
  private final Visits visits;
  private final RegionQueue regions;
  private final CellQueue queue;
  private final Prefetch prefetch = new Prefetch();
  private double scanned;

  Probe(CellsSearcher index, Request request, Effort effort) {
    metric = index.schema.metric();
    k = request.k();
    int dim = index.schema.dim();
    breadth = new Breadth(effort, k, metric == Metric.DOT ? RegionEncoder.radiusPerReach(dim) : 0);
    slack = (float) effort.depth() * SignCodes.DEVIATION;
    work = Workspace.cleared(dim, index.rotation.dim());
    Distance distance = new Distance(metric, request.vector());
    index.rotation.apply(
        request.vector(),
        metric == Metric.L2 ? 1 : 1 / distance.queryLength(),
        work.rotated,
        work.rotating);
    nearest = new Nearest(request, distance, work.stored);
    visits = new Visits(index.pool, request.scope(), nearest, breadth.typical());
    regions = new RegionQueue(index, request.scope().shards(), visits, work);
    queue =
        new CellQueue(
            regions, work, metric == Metric.DOT, (int) (breadth.typical() / USUAL_CELL_SLOTS) + 4);
  }

  /**
   * What a code counts toward the breadth when only this share of rows passes a filter. Sparser
   * rows have their neighbours in more cells, though not in proportion.
   */
  static double weightOf(double share) {
    return Math.sqrt(share);
  }

  List<Hit> run() {
    Rerank rerank = new Rerank(regions, nearest, work, prefetch);
    int expected = (int) Math.min(3L * k + 16, Integer.MAX_VALUE);
    int ties;
    // Many equal vectors spread over cells and shards, and the smallest ids may be in any of them.
    do {
      scanWhileItPays(Math.max(breadth.least(), 2 * scanned));
      ties = nearest.ties();
      rerank.run(Math.min(expected, work.candidates.length()));
    } while (nearest.ties() - ties >= Math.max(k, Effort.MEASURED_K));
    if (metric != Metric.DOT
        && breadth.wasInconclusive(scanned, work.cells.length(), nearest.scoreLimit())) {
      scanTightCells(nearest.scoreLimit());
      rerank.run(Math.min(expected, work.candidates.length()));
    }
    return nearest.hits(prefetch);
  }

  /** Instead of searching: the contrast after just the effort's breadth, or 0 if that is all. */
  double contrast() {
    if (!scan(breadth.typical(), 0)) {
      return 0;
    }
    breadth.review(work.candidates);
    return breadth.contrast();
  }

  private void scanWhileItPays(double least) {
    for (boolean more = scan(least, 0); more; more = scan(0, 2 * scanned)) {
      breadth.review(work.candidates);
      if (breadth.wanted() < 1.15 * scanned) {
        return;
      }
    }
  }

  /**
   * A wide cell's centroid lies much nearer to a far query than its rows do. So such cells can fill
   * a whole scan, while the hits lie in tight cells behind them.
   */
  private void scanTightCells(float limit) {
    int dim = work.stored.vector.length;
    // Whatever its radius, a cell's best row by chance lies at most 13 / dim under its rank.
    double lastRank = limit / (1 - Math.min(0.1, 13.0 / dim));
    for (double spent = 0; spent < breadth.most(); spent += Breadth.CODES_PER_CENTROID) {
      NearCell cell = queue.next();
      if (cell == null || cell.rank() >= lastRank) {
        return;
      }
      spent += cell.bestByChance(dim) <= limit ? scanCell(cell) : 0;
    }
  }

  /** Scans up to the wanted breadth, within these bounds. Returns whether the cells sufficed. */
  private boolean scan(double least, double most) {
    do {
      NearCell one = nextCell();
      if (one == null) {
        return false;
      }
      NearCell other = wantsMore(scanned + one.blocks() * LANES, least, most) ? nextCell() : null;
      // The kernel has too much to do between its loads for many of them to overlap.
      prefetch.load(codesOf(one), codesOf(other));
      scanned += scanCell(one);
      scanned += other == null ? 0 : scanCell(other);
    } while (wantsMore(scanned, least, most));
    return true;
  }

  private boolean wantsMore(double after, double least, double most) {
    return after < least || (after < most && after < breadth.wanted());
  }

  private @Nullable NearCell nextCell() {
    NearCell cell = queue.next();
    if (cell != null) {
      breadth.pass(cell.rank(), cell.reach());
    }
    return cell;
  }

  /** Nothing under a filter, which may skip most blocks. */
  private Prefetch.Ints codesOf(@Nullable NearCell cell) {
    int blockLength = SignCodes.blockLength(work.rotated.length / Integer.SIZE);
    return cell == null || cell.open().visit().matching() != null
        ? Prefetch.Ints.NONE
        : new Prefetch.Ints(
            cell.open().region().codes(),
            cell.firstBlock() * blockLength,
            cell.blocks() * blockLength);
  }

  /** Estimates a cell's rows, and returns what that counts toward the breadth. */
  private double scanCell(NearCell cell) {
    OpenRegion open = cell.open();
    Region region = open.region();
    float centroidScore = cell.centroidScore();
    int first = cell.firstBlock();
    int blocks = cell.blocks();
    float fromCentroid =
        metric == Metric.DOT ? 1 : (float) Math.sqrt(2 * Math.max(0, centroidScore));
    QueryCode code = open.query().code;
    if (region.ownOrigin()[cell.number()] != 0) {
      float[] shifted = work.fromCell.vector;
      HalfVectors.subtract(
          open.query().vector, region.centroids(), cell.number() * (shifted.length / 2), shifted);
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

  @Override
  public void close() {
    visits.close();
  }
}
