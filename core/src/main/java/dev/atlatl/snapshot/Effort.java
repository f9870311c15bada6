package dev.atlatl.snapshot;

import java.io.Serializable;

/**
 * How hard a backend searches, in units of its own.
 *
 * @param breadth how far from the query it looks for candidates
 * @param depth how many of them it scores exactly
 * @param contrast what the typical search shows at that breadth, for a backend that gives harder
 *     ones more; else 0
 */
public record Effort(double breadth, double depth, double contrast) implements Serializable {
  /** Recall is measured for this many hits, and one more for the query's own row. */
  public static final int MEASURED_K = 10;

  public Effort(double breadth, double depth) {
    this(breadth, depth, 0);
  }

  public Effort withContrast(double measured) {
    return new Effort(breadth, depth, measured);
  }

  /** How much farther than measured a search for k hits must look to keep its recall. */
  public static double growthFor(int k) {
    return k <= MEASURED_K + 1 ? 1 : Math.pow((double) k / MEASURED_K, 0.4);
  }
}
