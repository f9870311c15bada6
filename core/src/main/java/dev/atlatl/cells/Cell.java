package dev.atlatl.cells;

/**
 * A cluster of rows.
 *
 * @param squaredRadius the mean squared distance from its rows to the centroid
 * @param rows those for which this is the nearest cell
 * @param guests those for which it is the second cell
 */
@SuppressWarnings("ArrayRecordComponent")
record Cell(float[] centroid, float squaredRadius, int[] rows, int[] guests) {
  int size() {
    return rows.length + guests.length;
  }
}
