package dev.atlatl.vector;

import static dev.atlatl.vector.Simd.FLOATS;
import static dev.atlatl.vector.Simd.INTS;
import static dev.atlatl.vector.Simd.WIDTH;
import static jdk.incubator.vector.VectorOperators.ADD;
import static jdk.incubator.vector.VectorOperators.B2F;
import static jdk.incubator.vector.VectorOperators.LSHL;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** The kernels on the Vector API. Those on bits and on selection have classes of their own. */
final class SimdKernels implements Kernels {
  private static final VectorSpecies<Byte> BYTES =
      WIDTH > 8 ? ByteVector.SPECIES_128 : ByteVector.SPECIES_64;

  /**
   * Exact distances add their lanes in a fixed order. That of {@code reduceLanes} changes when the
   * JVM compiles it, and equal vectors would no longer tie.
   */
  private static final VectorShuffle<Float> SWAP_EIGHTS =
      VectorShuffle.fromOp(FLOATS, lane -> (lane ^ 8) % WIDTH);

  private static final VectorShuffle<Float> SWAP_FOURS =
      VectorShuffle.fromOp(FLOATS, lane -> (lane ^ 4) % WIDTH);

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
      even = FloatVector.fromArray(FLOATS, a, i).fma(FloatVector.fromArray(FLOATS, b, i), even);
      odd =
          FloatVector.fromArray(FLOATS, a, i + WIDTH)
              .fma(FloatVector.fromArray(FLOATS, b, i + WIDTH), odd);
    }
    if (i <= a.length - WIDTH) {
      even = FloatVector.fromArray(FLOATS, a, i).fma(FloatVector.fromArray(FLOATS, b, i), even);
      i += WIDTH;
    }
    even = even.add(odd);
    even = WIDTH > 8 ? even.add(even.rearrange(SWAP_EIGHTS)) : even;
    even = WIDTH > 4 ? even.add(even.rearrange(SWAP_FOURS)) : even;
    float sum = (even.lane(0) + even.lane(1)) + (even.lane(2) + even.lane(3));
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
      FloatVector first =
          FloatVector.fromArray(FLOATS, a, i).sub(FloatVector.fromArray(FLOATS, b, i));
      even = first.fma(first, even);
      FloatVector second =
          FloatVector.fromArray(FLOATS, a, i + WIDTH)
              .sub(FloatVector.fromArray(FLOATS, b, i + WIDTH));
      odd = second.fma(second, odd);
    }
    if (i <= a.length - WIDTH) {
      FloatVector first =
          FloatVector.fromArray(FLOATS, a, i).sub(FloatVector.fromArray(FLOATS, b, i));
      even = first.fma(first, even);
      i += WIDTH;
    }
    even = even.add(odd);
    even = WIDTH > 8 ? even.add(even.rearrange(SWAP_EIGHTS)) : even;
    even = WIDTH > 4 ? even.add(even.rearrange(SWAP_FOURS)) : even;
    float sum = (even.lane(0) + even.lane(1)) + (even.lane(2) + even.lane(3));
    for (; i < a.length; i++) {
      sum += (a[i] - b[i]) * (a[i] - b[i]);
    }
    return sum;
  }

  @Override
  public void addScaled(float[] a, float factor, float[] b, float[] into) {
    int i = 0;
    for (; i <= into.length - WIDTH; i += WIDTH) {
      FloatVector.fromArray(FLOATS, b, i)
          .mul(factor)
          .add(FloatVector.fromArray(FLOATS, a, i))
          .intoArray(into, i);
    }
    for (; i < into.length; i++) {
      into[i] = a[i] + factor * b[i];
    }
  }

  @Override
  public void widen(byte[] bytes, int offset, float[] into) {
    int i = 0;
    for (; i <= bytes.length - BYTES.length(); i += WIDTH) {
      ((FloatVector) ByteVector.fromArray(BYTES, bytes, i).convertShape(B2F, FLOATS, 0))
          .add((float) offset)
          .intoArray(into, i);
    }
    for (; i < bytes.length; i++) {
      into[i] = (float) (bytes[i] + offset);
    }
  }

  @Override
  public float halfDot(float[] a, int[] halves, int offset) {
    int half = a.length / 2;
    FloatVector lows = FloatVector.zero(FLOATS);
    FloatVector highs = lows;
    for (int i = 0; i < half; i += WIDTH) {
      IntVector pairs = IntVector.fromArray(INTS, halves, offset + i);
      lows =
          FloatVector.fromArray(FLOATS, a, i)
              .fma(pairs.lanewise(LSHL, Short.SIZE).reinterpretAsFloats(), lows);
      highs =
          FloatVector.fromArray(FLOATS, a, half + i)
              .fma(pairs.and(HalfVectors.HIGH).reinterpretAsFloats(), highs);
    }
    return lows.add(highs).reduceLanes(ADD);
  }

  @Override
  public float halfSquaredDistance(float[] a, int[] halves, int offset) {
    int half = a.length / 2;
    FloatVector lows = FloatVector.zero(FLOATS);
    FloatVector highs = lows;
    for (int i = 0; i < half; i += WIDTH) {
      IntVector pairs = IntVector.fromArray(INTS, halves, offset + i);
      FloatVector first =
          FloatVector.fromArray(FLOATS, a, i)
              .sub(pairs.lanewise(LSHL, Short.SIZE).reinterpretAsFloats());
      lows = first.fma(first, lows);
      FloatVector second =
          FloatVector.fromArray(FLOATS, a, half + i)
              .sub(pairs.and(HalfVectors.HIGH).reinterpretAsFloats());
      highs = second.fma(second, highs);
    }
    return lows.add(highs).reduceLanes(ADD);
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
    FloatVector a0 = FloatVector.fromArray(FLOATS, panels.bias(), column);
    FloatVector a1 = FloatVector.fromArray(FLOATS, panels.bias(), column + WIDTH);
    FloatVector b0 = a0;
    FloatVector b1 = a1;
    FloatVector c0 = a0;
    FloatVector c1 = a1;
    FloatVector d0 = a0;
    FloatVector d1 = a1;
    for (int i = 0; i < dim; i++) {
      FloatVector left = FloatVector.fromArray(FLOATS, weights, start + i * Panels.COLUMNS);
      FloatVector right =
          FloatVector.fromArray(FLOATS, weights, start + i * Panels.COLUMNS + WIDTH);
      FloatVector value = FloatVector.broadcast(FLOATS, values[a + i]);
      a0 = value.fma(left, a0);
      a1 = value.fma(right, a1);
      value = FloatVector.broadcast(FLOATS, values[b + i]);
      b0 = value.fma(left, b0);
      b1 = value.fma(right, b1);
      value = FloatVector.broadcast(FLOATS, values[c + i]);
      c0 = value.fma(left, c0);
      c1 = value.fma(right, c1);
      value = FloatVector.broadcast(FLOATS, values[d + i]);
      d0 = value.fma(left, d0);
      d1 = value.fma(right, d1);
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
  public void mix(float[] from, int shift, float[] factors, float[] into) {
    int half = factors.length;
    // Repeated past its end, the second half can be read across its wrap.
    FloatVector.fromArray(FLOATS, from, half).intoArray(from, 2 * half);
    for (int i = 0; i < half; i += WIDTH) {
      int other = i + shift - half;
      FloatVector x = FloatVector.fromArray(FLOATS, from, i).mul(Rotation.SCALE);
      FloatVector y =
          FloatVector.fromArray(FLOATS, from, half + other + (other >> 31 & half))
              .mul(FloatVector.fromArray(FLOATS, factors, i));
      int to = i + (i & -LANES);
      x.add(y).intoArray(into, to);
      x.sub(y).intoArray(into, to + LANES);
    }
  }

  @Override
  public void signs(float[] values, float[] units, float[] halves) {
    SimdCodes.signs(values, units, halves);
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
  public float minima(float[] values, int length, float[] minima, int groups) {
    return SimdSelection.minima(values, length, minima, groups);
  }

  @Override
  public int countAtMost(float[] values, int length, float limit) {
    return SimdSelection.countAtMost(values, length, limit);
  }

  @Override
  public int collectAtMost(float[] values, int from, int to, float limit, int[] positions) {
    return SimdSelection.collectAtMost(values, from, to, limit, positions);
  }

  @Override
  public void rank(int[] keys, int count, int[] ranks) {
    SimdSelection.rank(keys, count, ranks);
  }
}
