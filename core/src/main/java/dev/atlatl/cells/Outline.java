package dev.atlatl.cells;

import dev.atlatl.vector.Kernels;
import dev.atlatl.vector.Matrix;
import dev.atlatl.vector.Npy;
import java.util.Arrays;
import java.util.List;

/** What a search knows of a shard before it opens it: where its regions lie, rotated. */
final class Outline {
  private final float[][] centres;
  private final float[] reaches;
  private final float[] origin;

  /**
   * @param centres for each region, the mean of its cells' centroids
   * @param reaches dot product only: how far a unit query's product with a row may exceed the
   *     centre's
   */
  Outline(List<float[]> centres, float[] reaches) {
    this.centres = centres.toArray(float[][]::new);
    this.reaches = reaches;
    origin = centres.isEmpty() ? new float[0] : Matrix.of(centres, centres.get(0).length).mean();
  }

  /** An empty shard has an empty file. */
  static Outline read(byte[] file) {
    Matrix rows = file.length == 0 ? new Matrix(0, 1) : Npy.read(file, CellsBackend.REGIONS_FILE);
    float[][] centres = new float[rows.rows()][];
    float[] reaches = new float[rows.rows()];
    for (int region = 0; region < centres.length; region++) {
      float[] row = rows.row(region);
      centres[region] = Arrays.copyOf(row, row.length - 1);
      reaches[region] = row[row.length - 1];
    }
    return new Outline(List.of(centres), reaches);
  }

  byte[] toBytes() {
    Matrix rows = new Matrix(centres.length, origin.length + 1);
    for (int region = 0; region < centres.length; region++) {
      float[] row = Arrays.copyOf(centres[region], rows.dim());
      row[origin.length] = reaches[region];
      rows.set(region, row);
    }
    return Npy.write(rows);
  }

  int regions() {
    return centres.length;
  }

  float[] centre(int region) {
    return centres[region];
  }

  float reach(int region) {
    return reaches[region];
  }

  /** The mean of the centres. The regions near it share one code of the query. */
  float[] origin() {
    return origin;
  }

  /** What a centre scores: minus its product with the query, or half its squared distance. */
  float score(int region, float[] query, boolean byProduct) {
    return byProduct
        ? -Kernels.ACTIVE.dot(query, centres[region])
        : Kernels.ACTIVE.squaredDistance(query, centres[region]) / 2;
  }
}
