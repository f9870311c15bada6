package dev.atlatl.cells;

/**
 * A cell that a search has come to.
 *
 * @param rank its centroid's score less its reach
 */
record NearCell(OpenRegion open, int number, float rank) {
  float reach() {
    return open.region().reach(number);
  }

  float centroidScore() {
    return rank + reach();
  }

  /**
   * What its best row may score for a query that bears no relation to the residuals: three
   * deviations under their mean. Not for the dot product.
   */
  double bestByChance(int dim) {
    double halfSquaredRadius = -reach() / RegionEncoder.WIDE_CELL_PENALTY;
    double deviation = 2 * Math.sqrt(Math.max(0, centroidScore()) * halfSquaredRadius / dim);
    return centroidScore() + halfSquaredRadius - 3 * deviation;
  }

  int firstBlock() {
    return open.region().firstBlock()[number];
  }

  int blocks() {
    return open.region().blocks(number);
  }
}
