package dev.atlatl.cells;

import java.util.Arrays;

/**
 * What a search knows of a region before it opens the shard.
 *
 * @param centre the mean of its cells' centroids, rotated
 * @param reach dot product only: how far a unit query's product with a row may exceed the centre's
 */
@SuppressWarnings("ArrayRecordComponent")
record RegionSummary(float[] centre, float reach) {
  static RegionSummary fromRow(float[] row) {
    return new RegionSummary(Arrays.copyOf(row, row.length - 1), row[row.length - 1]);
  }

  float[] toRow() {
    float[] row = Arrays.copyOf(centre, centre.length + 1);
    row[centre.length] = reach;
    return row;
  }
}
