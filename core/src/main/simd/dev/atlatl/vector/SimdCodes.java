package dev.atlatl.vector;

import static dev.atlatl.vector.Kernels.LANES;
import static dev.atlatl.vector.Simd.FLOATS;
import static dev.atlatl.vector.Simd.INTS;
import static dev.atlatl.vector.Simd.WIDTH;
import static dev.atlatl.vector.Simd.floats;
import static dev.atlatl.vector.Simd.fma;
import static dev.atlatl.vector.Simd.ints;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.XOR;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/** The SIMD kernels on bit planes and sign codes. Each lane scores one vector. */
final class SimdCodes {
  private static final boolean HAS_BIT_COUNT = Runtime.version().feature() >= 19;

  /** Read by reflection, because Java 17 lacks it. As a constant it still compiles to SIMD. */
  private static final VectorOperators.Unary BIT_COUNT =
      HAS_BIT_COUNT ? bitCount() : VectorOperators.NOT;

  /** 2^23: as a float's bits, it makes any smaller integer in the low bits that float's offset. */
  private static final int FLOAT_OF_ZERO = 0x4B000000;

  private SimdCodes() {}

  static String name() {
    return HAS_BIT_COUNT ? "vector popcount" : "carry-save popcount";
  }

  static void quantize(float[] values, float inverseStep, QueryCode query) {
    for (int word = 0; word < query.words; word += WIDTH) {
      for (int plane = 0; plane < QueryCode.PLANES; plane++) {
        IntVector.zero(INTS).intoArray(query.planes, plane * query.stride + word);
      }
      for (int bit = 0; bit < 4; bit++) {
        quantizeEighth(values, inverseStep, query, word, bit);
      }
    }
  }

  /**
   * Packs the levels of every fourth bit as nibbles, then deals the nibbles' bits to the planes.
   */
  private static void quantizeEighth(
      float[] values, float inverseStep, QueryCode query, int word, int firstBit) {
    FloatVector scale = FloatVector.broadcast(FLOATS, inverseStep);
    FloatVector rounding = FloatVector.broadcast(FLOATS, QueryCode.ROUNDING);
    IntVector nibbles = IntVector.zero(INTS);
    for (int bit = firstBit + 28; bit >= 0; bit -= 4) {
      IntVector level =
          floats(values, bit * query.words + word).mul(scale).add(rounding).reinterpretAsInts();
      nibbles = nibbles.lanewise(LSHL, 4).or(level.sub(QueryCode.LEVEL_ZERO).max(0).min(15));
    }
    for (int plane = 0; plane < QueryCode.PLANES; plane++) {
      int at = plane * query.stride + word;
      IntVector bits = nibbles.lanewise(LSHR, plane).and(0x11111111).lanewise(LSHL, firstBit);
      ints(query.planes, at).or(bits).intoArray(query.planes, at);
    }
  }

  static void estimate(
      int[] codes, int from, int blocks, QueryCode query, float[] out, int offset) {
    int blockLength = SignCodes.blockLength(query.words);
    for (int row = 0; row < blocks * LANES; row += WIDTH) {
      int at = (from + (row >> 4)) * blockLength + (row & (LANES - 1));
      if (HAS_BIT_COUNT) {
        byPopcount(codes, at, query, out, offset + row);
      } else {
        byCarrySave(codes, at, query, out, offset + row);
      }
    }
  }

  private static void byPopcount(int[] codes, int at, QueryCode query, float[] out, int offset) {
    int words = query.words;
    int stride = query.stride;
    int[] planes = query.planes;
    IntVector ones = IntVector.zero(INTS);
    IntVector twos = ones;
    IntVector fours = ones;
    IntVector eights = ones;
    for (int word = 0; word < words; word++) {
      IntVector code = ints(codes, at + word * LANES);
      ones = ones.add(differing(code, planes[word]).lanewise(BIT_COUNT));
      twos = twos.add(differing(code, planes[stride + word]).lanewise(BIT_COUNT));
      fours = fours.add(differing(code, planes[2 * stride + word]).lanewise(BIT_COUNT));
      eights = eights.add(differing(code, planes[3 * stride + word]).lanewise(BIT_COUNT));
    }
    IntVector distance = twicePlus(twicePlus(twicePlus(eights, fours), twos), ones);
    finish(distance, codes, at + words * LANES, query, out, offset);
  }

  /** Adds the planes into a 4-bit counter per bit, so that only its overflow needs a popcount. */
  private static void byCarrySave(int[] codes, int at, QueryCode query, float[] out, int offset) {
    int words = query.words;
    int stride = query.stride;
    int[] planes = query.planes;
    IntVector ones = IntVector.zero(INTS);
    IntVector twos = ones;
    IntVector fours = ones;
    IntVector eights = ones;
    IntVector sixteens = ones;
    for (int word = 0; word < words; word++) {
      IntVector code = ints(codes, at + word * LANES);
      IntVector added = differing(code, planes[word]);
      IntVector carry = ones.and(added);
      ones = ones.lanewise(XOR, added);

      added = differing(code, planes[stride + word]);
      IntVector odd = twos.lanewise(XOR, added);
      IntVector next = twos.and(added).or(odd.and(carry));
      twos = odd.lanewise(XOR, carry);

      added = differing(code, planes[2 * stride + word]);
      odd = fours.lanewise(XOR, added);
      carry = fours.and(added).or(odd.and(next));
      fours = odd.lanewise(XOR, next);

      added = differing(code, planes[3 * stride + word]);
      odd = eights.lanewise(XOR, added);
      next = eights.and(added).or(odd.and(carry));
      eights = odd.lanewise(XOR, carry);

      sixteens = sixteens.add(popcount(next));
    }
    int[] counters = query.counters;
    eights.intoArray(counters, 0);
    fours.intoArray(counters, WIDTH);
    twos.intoArray(counters, 2 * WIDTH);
    ones.intoArray(counters, 3 * WIDTH);
    sixteens.intoArray(counters, 4 * WIDTH);
    finishCarrySave(codes, at + words * LANES, query, out, offset);
  }

  /** The counters pass through memory: in one method, the compiler would stop inlining. */
  private static void finishCarrySave(
      int[] codes, int at, QueryCode query, float[] out, int offset) {
    IntVector distance = ints(query.counters, 4 * WIDTH);
    for (int plane = 0; plane < QueryCode.PLANES; plane++) {
      distance = twicePlus(distance, popcount(ints(query.counters, plane * WIDTH)));
    }
    finish(distance, codes, at, query, out, offset);
  }

  private static void finish(
      IntVector distance, int[] codes, int at, QueryCode query, float[] out, int offset) {
    FloatVector real = distance.or(FLOAT_OF_ZERO).reinterpretAsFloats().sub(0x1p23f);
    FloatVector bias = ints(codes, at).reinterpretAsFloats().add(query.base);
    FloatVector factor = ints(codes, at + LANES).reinterpretAsFloats();
    FloatVector product =
        fma(
            real,
            FloatVector.broadcast(FLOATS, query.scale),
            FloatVector.broadcast(FLOATS, query.shift));
    fma(factor, product, bias).intoArray(out, offset);
  }

  private static IntVector differing(IntVector code, int plane) {
    return code.lanewise(XOR, IntVector.broadcast(INTS, plane));
  }

  private static IntVector twicePlus(IntVector high, IntVector low) {
    return high.add(high).add(low);
  }

  private static IntVector popcount(IntVector bits) {
    IntVector pairs = bits.sub(bits.lanewise(LSHR, 1).and(0x55555555));
    IntVector nibbles = pairs.and(0x33333333).add(pairs.lanewise(LSHR, 2).and(0x33333333));
    return nibbles
        .add(nibbles.lanewise(LSHR, 4))
        .and(0x0F0F0F0F)
        .mul(0x01010101)
        .lanewise(LSHR, 24);
  }

  private static VectorOperators.Unary bitCount() {
    try {
      return (VectorOperators.Unary) VectorOperators.class.getField("BIT_COUNT").get(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JDK has no vector popcount", e);
    }
  }
}
