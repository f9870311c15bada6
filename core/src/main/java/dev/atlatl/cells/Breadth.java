package dev.atlatl.cells;

import dev.atlatl.snapshot.Effort;
import dev.atlatl.vector.Kernels;
import dev.atlatl.vector.Ranking;

/**
 * How many codes one search should scan. The typical search scans the effort's breadth. Hard
 * queries get the work that easy ones save, by two signs of neighbours yet to be found:
 *
 * <ul>
 *   <li>many of the best candidates came from the later half of the scan;
 *   <li>the <em>contrast</em> is low: the next cell scores little worse than what is found.
 * </ul>
 */
final class Breadth {
  private static final Kernels KERNELS = Kernels.ACTIVE;

  /** A centroid has so many bits for each one of a code. */
  static final int CODES_PER_CENTROID = 16;

  /** How many of the best candidates tell whether the scan still pays. */
  private static final int LEADERS = 48;

  /** The share of them in the later half of a scan that has had its breadth. */
  private static final double USUAL_LATE_SHARE = 0.2;

  /** Far from all rows, every cell looks alike. This keeps such a query from scanning them all. */
  private static final double MAX_GROWTH = 32;

  /** In typical breadths. Few queries like the rows scan more. */
  private static final double LONG_SCAN = 5;

  private final int k;
  private final double typical;
  private final double usualContrast;

  /** Dot product only: what turns a cell's reach into its radius. */
  private final double radiusPerReach;

  private int cells;
  private double reaches;
  private float secondRank;
  private float lastRank;
  private float found;
  private double byLateShare = Double.POSITIVE_INFINITY;

  Breadth(Effort effort, int k, double radiusPerReach) {
    this.k = k;
    this.radiusPerReach = radiusPerReach;
    usualContrast = effort.contrast();
    typical = effort.breadth() * Effort.growthFor(k);
  }

  double typical() {
    return typical;
  }

  double least() {
    return typical / 2;
  }

  double most() {
    return typical * MAX_GROWTH;
  }

  /**
   * Whether the scan ended among cells that rank before its hits, and was unusually long or took
   * twice as long as measuring all cells of the open regions would.
   */
  boolean wasInconclusive(double scanned, int openCells, float scoreLimit) {
    return lastRank < scoreLimit
        && scanned > Math.min(LONG_SCAN * typical, 2.0 * CODES_PER_CENTROID * openCells);
  }

  /** Notes the next cell of the scan. */
  void pass(float rank, float reach) {
    // The first may be a cell of one row that equals the query.
    secondRank = ++cells <= 2 ? rank : secondRank;
    lastRank = rank;
    reaches += reach;
  }

  /** Looks at the candidates so far. */
  void review(Ranking candidates) {
    int enough = (int) Math.min((long) Cell.MAX_COPIES * k, Integer.MAX_VALUE);
    float limit = candidates.limitOf(Math.max(LEADERS, enough));
    int best = KERNELS.countAtMost(candidates.scores(), candidates.length(), limit);
    int early =
        KERNELS.countAtMost(candidates.scores(), Kernels.padded(candidates.length() / 2), limit);
    double need = (1.1 - (double) early / best) / (USUAL_LATE_SHARE + 0.1);
    byLateShare = best < enough ? Double.POSITIVE_INFINITY : typical * need * Math.sqrt(need);
    // The best rows are usually found in two of their cells.
    long hits = 2L * Math.max(k, Effort.MEASURED_K);
    found = hits < Math.max(LEADERS, enough) ? candidates.narrow((int) hits) : limit;
  }

  /** By the last review and the last cell. */
  double wanted() {
    return usualContrast == 0 || byLateShare == Double.POSITIVE_INFINITY
        ? byLateShare
        : byLateShare * Math.min(MAX_GROWTH, growthFor(usualContrast / contrast()));
  }

  /**
   * Its 20th power: a contrast 3.5% under the effort's doubles the breadth. Past that it grows
   * three times as fast, since few queries like the rows fall so low.
   */
  private static double growthFor(double shortfall) {
    double squared = shortfall * shortfall;
    double fifth = squared * squared * shortfall;
    double growth = (fifth * fifth) * (fifth * fifth);
    return Math.max(growth, 3 * growth - 4);
  }

  /**
   * The last cell's rank over the mean of the second cell's and the k-th candidate's, from 1/4 to
   * 4. Products have no zero to divide from, so their gap counts in cell radii.
   */
  double contrast() {
    double ratio =
        radiusPerReach > 0
            ? Math.exp((lastRank - (secondRank + found) / 2.0) * cells / (reaches * radiusPerReach))
            : 2.0 * lastRank / (secondRank + Math.max(0, found));
    return Double.isNaN(ratio) ? 1 : Math.max(0.25, Math.min(4, ratio));
  }
}
