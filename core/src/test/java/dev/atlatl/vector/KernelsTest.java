package dev.atlatl.vector;

import static dev.atlatl.vector.Kernels.LANES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** Each SIMD kernel against its plain twin. */
class KernelsTest {
  private static final Kernels SIMD = Kernels.ACTIVE;
  private static final Kernels PLAIN = new PlainKernels("the reference");

  static float[] normal(int length, Random random) {
    float[] values = new float[length];
    for (int i = 0; i < length; i++) {
      values[i] = (float) random.nextGaussian();
    }
    return values;
  }

  private static Matrix normal(int rows, int dim, Random random) {
    return Matrix.of(IntStream.range(0, rows).mapToObj(row -> normal(dim, random)).toList(), dim);
  }

  @Example
  void theTestsRunOnSimd() {
    assertThat(SIMD.name())
        .startsWith("SIMD")
        .containsPattern(
            Runtime.version().feature() < 19
                ? "(carry-save popcount|table lookups)$"
                : "vector popcount$");
  }

  @Property(seed = "1", tries = 100)
  void distances(@ForAll @IntRange(min = 1, max = 400) int dim, @ForAll long seed) {
    Random random = new Random(seed);
    float[] a = normal(dim, random);
    float[] b = normal(dim, random);
    assertThat(SIMD.dot(a, b)).isCloseTo(PLAIN.dot(a, b), within(1e-3f));
    assertThat(SIMD.squaredDistance(a, b)).isCloseTo(PLAIN.squaredDistance(a, b), within(1e-3f));
    float[] sum = new float[dim];
    PLAIN.addScaled(a, 0.3f, b, sum);
    SIMD.addScaled(a, 0.3f, b, a);
    assertThat(a).containsExactly(sum);
  }

  @Example
  void lanesAddInOneOrderBeforeAndAfterCompiling() {
    float[] ones = new float[LANES];
    Arrays.fill(ones, 1);
    // These add up to 0, 1 or 2, depending on the order.
    float[] values = Arrays.copyOf(new float[] {1e8f, 1, -1e8f, 1}, LANES);
    assertThat(IntStream.range(0, 200_000).mapToObj(call -> SIMD.dot(values, ones)).distinct())
        .containsExactly(0f);
  }

  @Property(seed = "2", tries = 100)
  void widening(@ForAll @IntRange(min = 1, max = 100) int dim, @ForAll long seed) {
    byte[] bytes = new byte[dim];
    new Random(seed).nextBytes(bytes);
    float[] simd = new float[dim];
    float[] plain = new float[dim];
    SIMD.widen(bytes, 128, simd);
    PLAIN.widen(bytes, 128, plain);
    assertThat(simd).containsExactly(plain);
  }

  @Property(seed = "3", tries = 40)
  void halfVectors(@ForAll @IntRange(min = 1, max = 30) int words, @ForAll long seed) {
    Random random = new Random(seed);
    float[] query = normal(32 * words, random);
    Matrix rows = normal(3, 32 * words, random);
    int[] packed = HalfVectors.roundAndPack(rows);
    for (Kernels kernels : new Kernels[] {SIMD, PLAIN}) {
      assertThat(kernels.halfDot(query, packed, 16 * words))
          .isCloseTo(PLAIN.dot(query, rows.row(1)), within(1e-2f));
      assertThat(kernels.halfSquaredDistance(query, packed, 16 * words))
          .isCloseTo(PLAIN.squaredDistance(query, rows.row(1)), within(1e-2f));
    }
  }

  @Property(seed = "4", tries = 40)
  void matrixProducts(
      @ForAll @IntRange(min = 1, max = 9) int count,
      @ForAll @IntRange(min = 1, max = 70) int columns,
      @ForAll @IntRange(min = 1, max = 37) int dim) {
    Random random = new Random(dim);
    Matrix rows = normal(count + 2, dim, random);
    Panels panels = Panels.byDistance(normal(columns, dim, random));
    float[] simd = new float[count * panels.width()];
    float[] plain = new float[simd.length];
    SIMD.score(rows, 2, count, panels, simd);
    PLAIN.score(rows, 2, count, panels, plain);
    assertThat(simd).containsExactly(plain, within(1e-4f));
  }

  @Property(seed = "5", tries = 60)
  void rotationStages(@ForAll @IntRange(min = 1, max = 30) int words, @ForAll long seed) {
    Random random = new Random(seed);
    float[] from = normal(32 * words + LANES, random);
    float[] factors = normal(16 * words, random);
    int shift = random.nextInt(16 * words);
    float[] simd = new float[32 * words];
    float[] plain = new float[32 * words];
    PLAIN.mix(from, shift, factors, plain);
    SIMD.mix(from, shift, factors, simd);
    assertThat(simd).containsExactly(plain);
  }

  @Property(seed = "6", tries = 60)
  void codes(@ForAll @IntRange(min = 1, max = 100) int words, @ForAll long seed) {
    Random random = new Random(seed);
    int dim = 32 * words;
    float[] values = normal(dim + LANES, random);
    SignCodes codes = new SignCodes(3, dim);
    for (int slot = 0; slot < 41; slot++) {
      codes.set(slot, normal(dim, random), slot, normal(dim, random));
    }
    float[][] estimates = new float[2][3 * LANES];
    Kernels[] both = {SIMD, PLAIN};
    for (int i = 0; i < 2; i++) {
      QueryCode query = new QueryCode(dim);
      both[i].quantize(values, 4, query);
      query.scale = 0.25f;
      query.aim(3, 1);
      both[i].estimate(codes.array(), 1, 2, query, estimates[i], LANES);
    }
    assertThat(estimates[0])
        .containsExactly(estimates[1], within(2e-3f))
        .endsWith(Float.POSITIVE_INFINITY);
  }

  @Property(seed = "9", tries = 60)
  void signs(@ForAll @IntRange(min = 1, max = 100) int words, @ForAll long seed) {
    float[] values = normal(32 * words, new Random(seed));
    int stride = Kernels.padded(words);
    for (Kernels kernels : new Kernels[] {SIMD, PLAIN}) {
      float[] units = new float[values.length + LANES];
      float[] halves = new float[2 * stride];
      kernels.signs(values, units, halves);
      for (int i = 0; i < values.length; i++) {
        int bit = i / words;
        int half = ((int) halves[bit / 16 * stride + i % words] + 0xFFFF) / 2;
        assertThat(2f * (half >> (bit % 16) & 1) - 1)
            .isEqualTo(units[i])
            .isEqualTo(Math.signum(values[i]));
      }
    }
  }

  @Property(seed = "7", tries = 100)
  void selection(@ForAll @IntRange(min = 1, max = 23) int blocks, @ForAll long seed) {
    Random random = new Random(seed);
    int length = blocks * LANES;
    float[] values = normal(length + LANES, random);
    float[] masked = values.clone();
    int bits = random.nextInt(1 << LANES);
    SIMD.keep(values, 0, bits);
    PLAIN.keep(masked, 0, bits);
    assertThat(values).containsExactly(masked);
    assertThat(SIMD.argmin(values, LANES, length)).isEqualTo(PLAIN.argmin(values, LANES, length));

    float limit = values[random.nextInt(length)];
    int[] simd = new int[length];
    int[] plain = new int[length];
    int from = length / 32 * 16;
    assertThat(Arrays.copyOf(simd, SIMD.collectAtMost(values, from, length, limit, simd)))
        .isEqualTo(Arrays.copyOf(plain, PLAIN.collectAtMost(values, from, length, limit, plain)));
    assertThat(Arrays.copyOf(simd, SIMD.collectAtMost(values, 0, length, limit, simd)))
        .isEqualTo(Arrays.copyOf(plain, PLAIN.collectAtMost(values, 0, length, limit, plain)))
        .hasSize(SIMD.countAtMost(values, length, limit))
        .hasSize(PLAIN.countAtMost(values, length, limit));

    int groups = (1 + random.nextInt(blocks)) * LANES;
    float[][] minima = new float[2][groups];
    assertThat(SIMD.minima(values, length, minima[0], groups))
        .isEqualTo(PLAIN.minima(values, length, minima[1], groups));
    assertThat(minima[0]).containsExactly(minima[1]);
  }

  @Property(seed = "8", tries = 60)
  void ranks(@ForAll @IntRange(min = 1, max = 256) int count, @ForAll long seed) {
    int[] keys = new Random(seed).ints(-(1 << 30), 1 << 30).distinct().limit(256).toArray();
    int[] simd = new int[256];
    int[] plain = new int[256];
    SIMD.rank(keys, count, simd);
    PLAIN.rank(keys, count, plain);
    assertThat(Arrays.copyOf(simd, count)).containsExactly(Arrays.copyOf(plain, count));
  }
}
