package dev.atlatl.vector;

import static dev.atlatl.vector.Kernels.LANES;
import static dev.atlatl.vector.Simd.FLOATS;
import static dev.atlatl.vector.Simd.INTS;
import static dev.atlatl.vector.Simd.WIDTH;
import static jdk.incubator.vector.VectorOperators.LSHL;
import static jdk.incubator.vector.VectorOperators.LSHR;
import static jdk.incubator.vector.VectorOperators.LT;
import static jdk.incubator.vector.VectorOperators.XOR;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;

/** The SIMD kernels on bit planes and sign codes. Each lane scores one vector. */
final class SimdCodes {
  /**
   * On x64, only AVX-512 counts bits in hardware. The JDK's stand-in loses to carry-save adders.
   */
  private static final boolean HAS_BIT_COUNT =
      Runtime.version().feature() >= 19
          && (WIDTH == LANES || System.getProperty("os.arch").equals("aarch64"));

  private static final boolean HAS_LOOKUPS =
      !HAS_BIT_COUNT && WIDTH == LANES && SimdLookups.isInHardware();

  /** Read by reflection, because Java 17 lacks it. As a constant it still compiles to SIMD. */
  private static final VectorOperators.Unary BIT_COUNT =
      HAS_BIT_COUNT ? bitCount() : VectorOperators.NOT;

  /** 2^23: as a float's bits, it makes any smaller integer in the low bits that float's offset. */
  private static final int FLOAT_OF_ZERO = 0x4B000000;

  private SimdCodes() {}

  static String name() {
    return HAS_BIT_COUNT
        ? "vector popcount"
        : HAS_LOOKUPS ? "table lookups" : "carry-save popcount";
  }

  static void signs(float[] values, float[] units, float[] halves) {
    FloatVector ones = FloatVector.broadcast(FLOATS, 1f);
    for (int i = 0; i < values.length; i += WIDTH) {
      ones.blend(-1f, FloatVector.fromArray(FLOATS, values, i).compare(LT, 0f)).intoArray(units, i);
    }
    int words = values.length / Integer.SIZE;
    for (int word = 0; word < words; word += WIDTH) {
      addPowers(units, words, word, halves);
    }
  }

  /** In floats, because a cold JVM casts them to ints very slowly. */
  private static void addPowers(float[] units, int words, int word, float[] halves) {
    FloatVector low = FloatVector.zero(FLOATS);
    FloatVector high = low;
    for (int bit = Short.SIZE - 1; bit >= 0; bit--) {
      int at = bit * words + word;
      low = low.add(low).add(FloatVector.fromArray(FLOATS, units, at));
      high = high.add(high).add(FloatVector.fromArray(FLOATS, units, at + Short.SIZE * words));
    }
    low.intoArray(halves, word);
    high.intoArray(halves, halves.length / 2 + word);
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
    if (HAS_LOOKUPS) {
      SimdLookups.fillTables(query);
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
          FloatVector.fromArray(FLOATS, values, bit * query.words + word)
              .mul(scale)
              .add(rounding)
              .reinterpretAsInts();
      nibbles = nibbles.lanewise(LSHL, 4).or(level.sub(QueryCode.LEVEL_ZERO).max(0).min(15));
    }
    for (int plane = 0; plane < QueryCode.PLANES; plane++) {
      int at = plane * query.stride + word;
      IntVector bits = nibbles.lanewise(LSHR, plane).and(0x11111111).lanewise(LSHL, firstBit);
      IntVector.fromArray(INTS, query.planes, at).or(bits).intoArray(query.planes, at);
    }
  }

  static void estimate(
      int[] codes, int from, int blocks, QueryCode query, float[] out, int offset) {
    int blockLength = SignCodes.blockLength(query.words);
    for (int row = 0; row < blocks * LANES; row += WIDTH) {
      int at = (from + (row >> 4)) * blockLength + (row & (LANES - 1));
      if (HAS_BIT_COUNT) {
        byPopcount(codes, at, query);
      } else if (HAS_LOOKUPS && query.words <= SimdLookups.MAX_WORDS) {
        SimdLookups.byLookup(codes, at, query);
      } else {
        byCarrySave(codes, at, query);
        addCounters(query);
      }
      finish(codes, at + query.words * LANES, query, out, offset + row);
    }
  }

  private static void byPopcount(int[] codes, int at, QueryCode query) {
    int words = query.words;
    int stride = query.stride;
    int[] planes = query.planes;
    IntVector ones = IntVector.zero(INTS);
    IntVector twos = ones;
    IntVector fours = ones;
    IntVector eights = ones;
    for (int word = 0; word < words; word++) {
      IntVector code = IntVector.fromArray(INTS, codes, at + word * LANES);
      ones = ones.add(code.lanewise(XOR, planes[word]).lanewise(BIT_COUNT));
      twos = twos.add(code.lanewise(XOR, planes[stride + word]).lanewise(BIT_COUNT));
      fours = fours.add(code.lanewise(XOR, planes[2 * stride + word]).lanewise(BIT_COUNT));
      eights = eights.add(code.lanewise(XOR, planes[3 * stride + word]).lanewise(BIT_COUNT));
    }
    eights
        .lanewise(LSHL, 3)
        .add(fours.lanewise(LSHL, 2))
        .add(twos.add(twos))
        .add(ones)
        .intoArray(query.distances, 0);
  }

  /** Adds the planes into a 4-bit counter per bit, so that only its overflow needs a popcount. */
  private static void byCarrySave(int[] codes, int at, QueryCode query) {
    int words = query.words;
    int stride = query.stride;
    int[] planes = query.planes;
    IntVector ones = IntVector.zero(INTS);
    IntVector twos = ones;
    IntVector fours = ones;
    IntVector eights = ones;
    int[] counters = query.counters;
    for (int word = 0; word < words; word++) {
      IntVector code = IntVector.fromArray(INTS, codes, at + word * LANES);
      IntVector added = code.lanewise(XOR, planes[word]);
      IntVector carry = ones.and(added);
      ones = ones.lanewise(XOR, added);

      added = code.lanewise(XOR, planes[stride + word]);
      IntVector odd = twos.lanewise(XOR, added);
      IntVector next = twos.and(added).or(odd.and(carry));
      twos = odd.lanewise(XOR, carry);

      added = code.lanewise(XOR, planes[2 * stride + word]);
      odd = fours.lanewise(XOR, added);
      carry = fours.and(added).or(odd.and(next));
      fours = odd.lanewise(XOR, next);

      added = code.lanewise(XOR, planes[3 * stride + word]);
      odd = eights.lanewise(XOR, added);
      next = eights.and(added).or(odd.and(carry));
      eights = odd.lanewise(XOR, carry);

      next.intoArray(counters, word * WIDTH);
    }
    eights.intoArray(counters, words * WIDTH);
    fours.intoArray(counters, (words + 1) * WIDTH);
    twos.intoArray(counters, (words + 2) * WIDTH);
    ones.intoArray(counters, (words + 3) * WIDTH);
  }

  /** Counts the bits of the overflows, worth 16 each, and of the counter, worth 8, 4, 2 and 1. */
  private static void addCounters(QueryCode query) {
    int words = query.words;
    int[] counters = query.counters;
    IntVector distance = IntVector.zero(INTS);
    for (int i = 0; i < words + QueryCode.PLANES; i++) {
      IntVector bits = IntVector.fromArray(INTS, counters, i * WIDTH);
      IntVector pairs = bits.sub(bits.lanewise(LSHR, 1).and(0x55555555));
      IntVector nibbles = pairs.and(0x33333333).add(pairs.lanewise(LSHR, 2).and(0x33333333));
      IntVector bytes = nibbles.add(nibbles.lanewise(LSHR, 4)).and(0x0F0F0F0F);
      distance =
          distance
              .lanewise(LSHL, (words - 1 - i) >>> 31)
              .add(bytes.mul(0x01010101).lanewise(LSHR, 24));
    }
    distance.intoArray(query.distances, 0);
  }

  private static void finish(int[] codes, int at, QueryCode query, float[] out, int offset) {
    FloatVector distance =
        IntVector.fromArray(INTS, query.distances, 0)
            .or(FLOAT_OF_ZERO)
            .reinterpretAsFloats()
            .sub(0x1p23f);
    FloatVector product =
        distance.fma(
            FloatVector.broadcast(FLOATS, query.scale), FloatVector.broadcast(FLOATS, query.shift));
    IntVector halves = IntVector.fromArray(INTS, codes, at);
    halves
        .lanewise(LSHL, Short.SIZE)
        .reinterpretAsFloats()
        .fma(product, halves.and(HalfVectors.HIGH).reinterpretAsFloats().add(query.base))
        .intoArray(out, offset);
  }

  private static VectorOperators.Unary bitCount() {
    try {
      return (VectorOperators.Unary) VectorOperators.class.getField("BIT_COUNT").get(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JDK has no vector popcount", e);
    }
  }
}
