package dev.atlatl.vector;

import static dev.atlatl.vector.Simd.FLOATS;
import static dev.atlatl.vector.Simd.INTS;
import static dev.atlatl.vector.Simd.WIDTH;
import static dev.atlatl.vector.Simd.floats;
import static dev.atlatl.vector.Simd.ints;
import static jdk.incubator.vector.VectorOperators.EQ;
import static jdk.incubator.vector.VectorOperators.LE;
import static jdk.incubator.vector.VectorOperators.LT;

import java.util.stream.IntStream;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;

/** The SIMD kernels that pick small values out of many, with few branches. */
final class SimdSelection {
  private static final int[] LANE_BITS =
      IntStream.range(0, Kernels.LANES).map(lane -> 1 << lane).toArray();

  /** Java 17 turns a mask into bits one lane at a time. */
  private static final boolean HAS_MASK_BITS = Runtime.version().feature() >= 18;

  private SimdSelection() {}

  static int argmin(float[] values, int offset, int length) {
    FloatVector least = floats(values, offset);
    for (int i = WIDTH; i < length; i += WIDTH) {
      least = min(least, floats(values, offset + i));
    }
    float smallest = least.reduceLanes(VectorOperators.MIN);
    for (int i = 0; i < length; i += WIDTH) {
      VectorMask<Float> found = floats(values, offset + i).compare(EQ, smallest);
      if (found.anyTrue()) {
        return i + found.firstTrue();
      }
    }
    return 0;
  }

  static void keep(float[] values, int offset, int bits) {
    for (int lane = 0; lane < Kernels.LANES; lane += WIDTH) {
      VectorMask<Integer> dropped = ints(LANE_BITS, lane).and(bits).compare(EQ, 0);
      IntVector infinity =
          IntVector.broadcast(INTS, Float.floatToRawIntBits(Float.POSITIVE_INFINITY));
      floats(values, offset + lane)
          .reinterpretAsInts()
          .blend(infinity, dropped)
          .reinterpretAsFloats()
          .intoArray(values, offset + lane);
    }
  }

  static void minima(float[] values, int length, float[] minima, int groups) {
    for (int group = 0; group < groups; group += WIDTH) {
      FloatVector least = FloatVector.broadcast(FLOATS, Float.POSITIVE_INFINITY);
      for (int i = group; i < length; i += groups) {
        least = min(least, floats(values, i));
      }
      least.intoArray(minima, group);
    }
  }

  static int countAtMost(float[] values, int length, float limit) {
    int count = 0;
    for (int i = 0; i < length; i += WIDTH) {
      count += floats(values, i).compare(LE, limit).trueCount();
    }
    return count;
  }

  static int collectAtMost(float[] values, int length, float limit, int[] positions) {
    int count = 0;
    for (int start = 0; start < length; start += Long.SIZE) {
      long found = 0;
      for (int i = start; i < Math.min(length, start + Long.SIZE); i += WIDTH) {
        found |= bits(floats(values, i).compare(LE, limit)) << (i - start);
      }
      for (; found != 0; found &= found - 1) {
        positions[count++] = start + Long.numberOfTrailingZeros(found);
      }
    }
    return count;
  }

  static void rank(int[] keys, int count, int[] ranks) {
    for (int i = 0; i < count; i += WIDTH) {
      IntVector mine = ints(keys, i);
      IntVector under = IntVector.zero(INTS);
      for (int other = 0; other < count; other++) {
        under = under.blend(under.add(1), IntVector.broadcast(INTS, keys[other]).compare(LT, mine));
      }
      under.intoArray(ranks, i);
    }
  }

  /** Java's own minimum takes six instructions, to order NaN and -0. */
  private static FloatVector min(FloatVector a, FloatVector b) {
    return a.blend(b, b.compare(LT, a));
  }

  private static long bits(VectorMask<Float> mask) {
    if (HAS_MASK_BITS) {
      return mask.toLong();
    }
    FloatVector set =
        FloatVector.zero(FLOATS).blend(ints(LANE_BITS, 0).reinterpretAsFloats(), mask);
    return set.reinterpretAsInts().reduceLanes(VectorOperators.OR);
  }
}
