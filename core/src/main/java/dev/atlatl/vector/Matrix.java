package dev.atlatl.vector;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;

/** Rows of equal length in one array. */
public final class Matrix implements Serializable {
  private static final long serialVersionUID = 1;

  private final float[] values;
  private final int rows;
  private final int dim;

  public Matrix(int rows, int dim) {
    this.values = new float[Math.multiplyExact(rows, dim)];
    this.rows = rows;
    this.dim = dim;
  }

  public static Matrix of(List<float[]> rows, int dim) {
    Matrix matrix = new Matrix(rows.size(), dim);
    for (int row = 0; row < rows.size(); row++) {
      matrix.set(row, rows.get(row));
    }
    return matrix;
  }

  public int rows() {
    return rows;
  }

  public int dim() {
    return dim;
  }

  /** The array itself, row after row. */
  public float[] values() {
    return values;
  }

  public float[] row(int row) {
    return Arrays.copyOfRange(values, row * dim, (row + 1) * dim);
  }

  public void get(int row, float[] into) {
    System.arraycopy(values, row * dim, into, 0, dim);
  }

  public void set(int row, float[] from) {
    System.arraycopy(from, 0, values, row * dim, dim);
  }

  public Matrix select(int[] wanted) {
    Matrix selected = new Matrix(wanted.length, dim);
    for (int row = 0; row < wanted.length; row++) {
      System.arraycopy(values, wanted[row] * dim, selected.values, row * dim, dim);
    }
    return selected;
  }

  /** Subtracts a vector from every row, in place. */
  public Matrix subtract(float[] vector) {
    float[] row = new float[dim];
    for (int r = 0; r < rows; r++) {
      get(r, row);
      Kernels.ACTIVE.subtract(row, vector, row);
      set(r, row);
    }
    return this;
  }

  public Matrix copy() {
    Matrix copy = new Matrix(rows, dim);
    System.arraycopy(values, 0, copy.values, 0, values.length);
    return copy;
  }

  public float[] mean() {
    double[] sum = new double[dim];
    for (int row = 0; row < rows; row++) {
      for (int i = 0; i < dim; i++) {
        sum[i] += values[row * dim + i];
      }
    }
    float[] mean = new float[dim];
    for (int i = 0; i < dim; i++) {
      mean[i] = (float) (sum[i] / rows);
    }
    return mean;
  }
}
