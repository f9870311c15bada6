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

  int firstBlock() {
    return open.region().firstBlock()[number];
  }

  int blocks() {
    return open.region().blocks(number);
  }
}
