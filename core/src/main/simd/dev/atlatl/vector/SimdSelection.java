package dev.atlatl.vector;

import static dev.atlatl.vector.Simd.FLOATS;
import static dev.atlatl.vector.Simd.INTS;
import static dev.atlatl.vector.Simd.WIDTH;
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

  private static final float[] LANE_NUMBERS = {
    0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  };

  /** Java 17 turns a mask into bits one lane at a time. */
  private static final boolean HAS_MASK_BITS = Runtime.version().feature() >= 18;

  private SimdSelection() {}

  static int argmin(float[] values, int offset, int length) {
    // Two chains, because each step waits for the one before.
    FloatVector even = FloatVector.fromArray(FLOATS, values, offset + length - WIDTH);
    FloatVector odd = even;
    for (int i = 0; i < length - WIDTH; i += 2 * WIDTH) {
      // Java's own minimum takes six instructions, to order NaN and -0.
      FloatVector next = FloatVector.fromArray(FLOATS, values, offset + i);
      even = even.blend(next, next.compare(LT, even));
      next = FloatVector.fromArray(FLOATS, values, offset + i + WIDTH);
      odd = odd.blend(next, next.compare(LT, odd));
    }
    FloatVector least = even.blend(odd, odd.compare(LT, even));
    float smallest = least.reduceLanes(VectorOperators.MIN);
    // Without a branch to guess, one call overlaps the next.
    FloatVector lanes = FloatVector.fromArray(FLOATS, LANE_NUMBERS, 0);
    FloatVector first = FloatVector.broadcast(FLOATS, (float) length);
    for (int i = length - WIDTH; i >= 0; i -= WIDTH) {
      VectorMask<Float> found =
          FloatVector.fromArray(FLOATS, values, offset + i).compare(EQ, smallest);
      first = first.blend(lanes.add((float) i), found);
    }
    int position = (int) first.reduceLanes(VectorOperators.MIN);
    return position < length ? position : 0;
  }

  static void keep(float[] values, int offset, int bits) {
    for (int lane = 0; lane < Kernels.LANES; lane += WIDTH) {
      VectorMask<Integer> dropped =
          IntVector.fromArray(INTS, LANE_BITS, lane).and(bits).compare(EQ, 0);
      IntVector infinity =
          IntVector.broadcast(INTS, Float.floatToRawIntBits(Float.POSITIVE_INFINITY));
      FloatVector.fromArray(FLOATS, values, offset + lane)
          .reinterpretAsInts()
          .blend(infinity, dropped)
          .reinterpretAsFloats()
          .intoArray(values, offset + lane);
    }
  }

  static float minima(float[] values, int length, float[] minima, int groups) {
    FloatVector largest = FloatVector.broadcast(FLOATS, -Float.MAX_VALUE);
    for (int group = 0; group < groups; group += WIDTH) {
      // Two chains, because each step waits for the one before.
      FloatVector even = FloatVector.fromArray(FLOATS, values, group);
      FloatVector odd = even;
      for (int i = group + groups; i < length; i += 2 * groups) {
        FloatVector next = FloatVector.fromArray(FLOATS, values, i);
        even = even.blend(next, next.compare(LT, even));
        next = FloatVector.fromArray(FLOATS, values, i + groups < length ? i + groups : i);
        odd = odd.blend(next, next.compare(LT, odd));
      }
      FloatVector least = even.blend(odd, odd.compare(LT, even));
      least.intoArray(minima, group);
      largest = largest.max(largest.blend(least, least.compare(LE, Float.MAX_VALUE)));
    }
    return largest.reduceLanes(VectorOperators.MAX);
  }

  static int countAtMost(float[] values, int length, float limit) {
    int count = 0;
    for (int i = 0; i < length; i += WIDTH) {
      count += FloatVector.fromArray(FLOATS, values, i).compare(LE, limit).trueCount();
    }
    return count;
  }

  static int collectAtMost(float[] values, int from, int to, float limit, int[] positions) {
    int count = 0;
    for (int i = from; i < to; i += WIDTH) {
      VectorMask<Float> within = FloatVector.fromArray(FLOATS, values, i).compare(LE, limit);
      int bits =
          HAS_MASK_BITS
              ? (int) within.toLong()
              : FloatVector.zero(FLOATS)
                  .blend(IntVector.fromArray(INTS, LANE_BITS, 0).reinterpretAsFloats(), within)
                  .reinterpretAsInts()
                  .reduceLanes(VectorOperators.OR);
      // Few vectors hold more than two, so those are listed without a branch to guess.
      int end = count + Integer.bitCount(bits);
      positions[count] = i + Integer.numberOfTrailingZeros(bits);
      bits &= bits - 1;
      positions[count + 1] = i + Integer.numberOfTrailingZeros(bits);
      for (bits &= bits - 1; bits != 0; bits &= bits - 1) {
        positions[end - Integer.bitCount(bits)] = i + Integer.numberOfTrailingZeros(bits);
      }
      count = end;
    }
    return count;
  }

  static void rank(int[] keys, int count, int[] ranks) {
    for (int i = 0; i < count; i += WIDTH) {
      IntVector mine = IntVector.fromArray(INTS, keys, i);
      IntVector under = IntVector.zero(INTS);
      for (int other = 0; other < count; other++) {
        under =
            under.add(
                IntVector.broadcast(INTS, keys[other])
                    .sub(mine)
                    .lanewise(VectorOperators.LSHR, 31));
      }
      under.intoArray(ranks, i);
    }
  }
}
