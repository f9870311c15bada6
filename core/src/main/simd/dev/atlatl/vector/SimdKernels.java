package dev.atlatl.vector;

import static dev.atlatl.vector.Simd.FLOATS;
import static dev.atlatl.vector.Simd.INTS;
import static dev.atlatl.vector.Simd.WIDTH;
import static dev.atlatl.vector.Simd.floats;
import static dev.atlatl.vector.Simd.fma;
import static dev.atlatl.vector.Simd.ints;
import static dev.atlatl.vector.Simd.sum;
import static jdk.incubator.vector.VectorOperators.LSHL;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorShuffle;

/** The kernels on the Vector API. Those on bits and on selection have classes of their own. */
final class SimdKernels implements Kernels {
  private static final VectorShuffle<Float> SWAP_1 = swap(1);
  private static final VectorShuffle<Float> SWAP_2 = swap(2);
  private static final VectorShuffle<Float> SWAP_4 = swap(4);
  private static final VectorShuffle<Float> SWAP_8 = swap(8);
  private static final FloatVector SIGN_1 = signs(1);
  private static final FloatVector SIGN_2 = signs(2);
  private static final FloatVector SIGN_4 = signs(4);
  private static final FloatVector SIGN_8 = signs(8);

  static Kernels ifFaster() {
    return Simd.isCompiled()
        ? new SimdKernels()
        : new PlainKernels("this JVM does not compile vectors to SIMD");
  }

  @Override
  public String name() {
    return "SIMD " + FLOATS.vectorBitSize() + "-bit, " + SimdCodes.name();
  }

  @Override
  public float dot(float[] a, float[] b) {
    FloatVector even = FloatVector.zero(FLOATS);
    FloatVector odd = even;
    int i = 0;
    for (; i <= a.length - 2 * WIDTH; i += 2 * WIDTH) {
      even = fma(floats(a, i), floats(b, i), even);
      odd = fma(floats(a, i + WIDTH), floats(b, i + WIDTH), odd);
    }
    if (i <= a.length - WIDTH) {
      even = fma(floats(a, i), floats(b, i), even);
      i += WIDTH;
    }
    float sum = sum(even.add(odd));
    for (; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }

  @Override
  public float squaredDistance(float[] a, float[] b) {
    FloatVector even = FloatVector.zero(FLOATS);
    FloatVector odd = even;
    int i = 0;
    for (; i <= a.length - 2 * WIDTH; i += 2 * WIDTH) {
      even = plusSquare(even, floats(a, i).sub(floats(b, i)));
      odd = plusSquare(odd, floats(a, i + WIDTH).sub(floats(b, i + WIDTH)));
    }
    if (i <= a.length - WIDTH) {
      even = plusSquare(even, floats(a, i).sub(floats(b, i)));
      i += WIDTH;
    }
    float sum = sum(even.add(odd));
    for (; i < a.length; i++) {
      sum += (a[i] - b[i]) * (a[i] - b[i]);
    }
    return sum;
  }

  @Override
  public float halfDot(float[] a, int[] halves, int offset) {
    int half = a.length / 2;
    FloatVector lows = FloatVector.zero(FLOATS);
    FloatVector highs = lows;
    for (int i = 0; i < half; i += WIDTH) {
      IntVector pairs = ints(halves, offset + i);
      lows = fma(floats(a, i), low(pairs), lows);
      highs = fma(floats(a, half + i), high(pairs), highs);
    }
    return sum(lows.add(highs));
  }

  @Override
  public float halfSquaredDistance(float[] a, int[] halves, int offset) {
    int half = a.length / 2;
    FloatVector lows = FloatVector.zero(FLOATS);
    FloatVector highs = lows;
    for (int i = 0; i < half; i += WIDTH) {
      IntVector pairs = ints(halves, offset + i);
      lows = plusSquare(lows, floats(a, i).sub(low(pairs)));
      highs = plusSquare(highs, floats(a, half + i).sub(high(pairs)));
    }
    return sum(lows.add(highs));
  }

  @Override
  public void score(Matrix rows, int from, int count, Panels panels, float[] out) {
    for (int column = 0; column < panels.width(); column += 2 * WIDTH) {
      for (int row = 0; row < count; row += 4) {
        scoreTile(rows, from, row, count - 1, panels, column, out);
      }
    }
  }

  /** Four rows by two vectors of columns. Rows past the last repeat it. */
  private static void scoreTile(
      Matrix rows, int from, int row, int last, Panels panels, int column, float[] out) {
    int dim = rows.dim();
    float[] values = rows.values();
    float[] weights = panels.weights();
    int rowB = Math.min(row + 1, last);
    int rowC = Math.min(row + 2, last);
    int rowD = Math.min(row + 3, last);
    int a = (from + row) * dim;
    int b = (from + rowB) * dim;
    int c = (from + rowC) * dim;
    int d = (from + rowD) * dim;
    int start = panels.start(column);
    FloatVector a0 = floats(panels.bias(), column);
    FloatVector a1 = floats(panels.bias(), column + WIDTH);
    FloatVector b0 = a0;
    FloatVector b1 = a1;
    FloatVector c0 = a0;
    FloatVector c1 = a1;
    FloatVector d0 = a0;
    FloatVector d1 = a1;
    for (int i = 0; i < dim; i++) {
      FloatVector left = floats(weights, start + i * Panels.COLUMNS);
      FloatVector right = floats(weights, start + i * Panels.COLUMNS + WIDTH);
      FloatVector value = FloatVector.broadcast(FLOATS, values[a + i]);
      a0 = fma(value, left, a0);
      a1 = fma(value, right, a1);
      value = FloatVector.broadcast(FLOATS, values[b + i]);
      b0 = fma(value, left, b0);
      b1 = fma(value, right, b1);
      value = FloatVector.broadcast(FLOATS, values[c + i]);
      c0 = fma(value, left, c0);
      c1 = fma(value, right, c1);
      value = FloatVector.broadcast(FLOATS, values[d + i]);
      d0 = fma(value, left, d0);
      d1 = fma(value, right, d1);
    }
    int width = panels.width();
    a0.intoArray(out, row * width + column);
    a1.intoArray(out, row * width + column + WIDTH);
    b0.intoArray(out, rowB * width + column);
    b1.intoArray(out, rowB * width + column + WIDTH);
    c0.intoArray(out, rowC * width + column);
    c1.intoArray(out, rowC * width + column + WIDTH);
    d0.intoArray(out, rowD * width + column);
    d1.intoArray(out, rowD * width + column + WIDTH);
  }

  @Override
  public void hadamard(float[] values, int offset, float[] factors) {
    for (int i = 0; i < factors.length; i += WIDTH) {
      FloatVector v = floats(values, offset + i).mul(floats(factors, i));
      v = fma(v, SIGN_1, v.rearrange(SWAP_1));
      v = fma(v, SIGN_2, v.rearrange(SWAP_2));
      if (WIDTH > 4) {
        v = fma(v, SIGN_4, v.rearrange(SWAP_4));
      }
      if (WIDTH > 8) {
        v = fma(v, SIGN_8, v.rearrange(SWAP_8));
      }
      v.intoArray(values, offset + i);
    }
    for (int stride = WIDTH; stride < factors.length; stride *= 2) {
      butterflies(values, offset, factors.length, stride);
    }
  }

  private static void butterflies(float[] values, int offset, int length, int stride) {
    for (int pair = 0; pair < length / 2; pair += WIDTH) {
      int i = offset + pair + (pair & -stride);
      FloatVector left = floats(values, i);
      FloatVector right = floats(values, i + stride);
      left.add(right).intoArray(values, i);
      left.sub(right).intoArray(values, i + stride);
    }
  }

  @Override
  public void quantize(float[] values, float inverseStep, QueryCode query) {
    SimdCodes.quantize(values, inverseStep, query);
  }

  @Override
  public void estimate(
      int[] codes, int from, int blocks, QueryCode query, float[] out, int offset) {
    SimdCodes.estimate(codes, from, blocks, query, out, offset);
  }

  @Override
  public int argmin(float[] values, int offset, int length) {
    return SimdSelection.argmin(values, offset, length);
  }

  @Override
  public void keep(float[] values, int offset, int bits) {
    SimdSelection.keep(values, offset, bits);
  }

  @Override
  public void minima(float[] values, int length, float[] minima, int groups) {
    SimdSelection.minima(values, length, minima, groups);
  }

  @Override
  public int countAtMost(float[] values, int length, float limit) {
    return SimdSelection.countAtMost(values, length, limit);
  }

  @Override
  public int collectAtMost(float[] values, int length, float limit, int[] positions) {
    return SimdSelection.collectAtMost(values, length, limit, positions);
  }

  @Override
  public void rank(int[] keys, int count, int[] ranks) {
    SimdSelection.rank(keys, count, ranks);
  }

  private static FloatVector plusSquare(FloatVector sum, FloatVector difference) {
    return fma(difference, difference, sum);
  }

  private static FloatVector low(IntVector pairs) {
    return pairs.lanewise(LSHL, Short.SIZE).reinterpretAsFloats();
  }

  private static FloatVector high(IntVector pairs) {
    return pairs.and(IntVector.broadcast(INTS, HalfVectors.HIGH)).reinterpretAsFloats();
  }

  private static VectorShuffle<Float> swap(int stride) {
    return VectorShuffle.fromOp(FLOATS, lane -> (lane ^ stride) % WIDTH);
  }

  private static FloatVector signs(int stride) {
    float[] signs = new float[WIDTH];
    for (int lane = 0; lane < WIDTH; lane++) {
      signs[lane] = (lane & stride) == 0 ? 1 : -1;
    }
    return floats(signs, 0);
  }
}
