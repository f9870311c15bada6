package dev.atlatl.vector;

import static dev.atlatl.vector.KernelsTest.normal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The properties that searches rest on. */
class EstimatesTest {
  private static float[] rotate(Rotation rotation, float[] vector) {
    float[] rotated = new float[rotation.dim()];
    rotation.apply(vector, 1, rotated, new Rotation.Scratch(rotation.dim()));
    return rotated;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 100, 385, 3072})
  void aRotationKeepsProductsAndSpreadsEachAxis(int dim) {
    Rotation rotation = new Rotation(dim, 5);
    Random random = new Random(dim);
    float[] a = normal(dim, random);
    float[] b = normal(dim, random);
    assertThat(Kernels.ACTIVE.dot(rotate(rotation, a), rotate(rotation, b)))
        .isCloseTo(Kernels.ACTIVE.dot(a, b), within(1e-2f));

    float[] axis = new float[dim];
    axis[random.nextInt(dim)] = 1;
    float[] spread = rotate(rotation, axis);
    double magnitudes =
        IntStream.range(0, spread.length).mapToDouble(i -> Math.abs(spread[i])).sum();
    // Normal values give 0.8.
    assertThat(magnitudes / Math.sqrt(spread.length)).isGreaterThan(0.68);
  }

  @ParameterizedTest
  @ValueSource(ints = {32, 384, 1024})
  void codesErrByTheStatedDeviation(int dim) {
    Random random = new Random(dim);
    float[] query = normal(dim, random);
    float length = (float) Math.sqrt(Kernels.ACTIVE.dot(query, query));
    QueryCode code = new QueryCode(dim);
    code.set(query, length);
    code.aim(0, 0);
    float[] errors = new float[2048];
    SignCodes codes = new SignCodes(SignCodes.blocksFor(errors.length), dim);
    for (int slot = 0; slot < errors.length; slot++) {
      float[] vector = normal(dim, random);
      codes.set(slot, vector, Kernels.ACTIVE.dot(vector, query), new float[dim]);
    }
    Kernels.ACTIVE.estimate(codes.array(), 0, SignCodes.blocksFor(errors.length), code, errors, 0);
    double factor = Math.sqrt(Math.PI / 2);
    double deviation = Math.sqrt(Kernels.ACTIVE.dot(errors, errors) / errors.length);
    assertThat(deviation / (factor * length)).isCloseTo(SignCodes.DEVIATION, within(0.05));
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 48, 400, 5008})
  void aRankingGivesEachFiniteScoreOnceFromTheSmallestUp(int length) {
    Random random = new Random(length);
    Ranking ranking = new Ranking();
    ranking.extend(length);
    for (int i = 0; i < length; i++) {
      ranking.scores()[i] = i % 7 == 0 ? Float.POSITIVE_INFINITY : random.nextInt(200) - 100;
    }
    float[] scores = ranking.scores().clone();
    ranking.start(5);
    int given = 0;
    for (float last = Float.NEGATIVE_INFINITY; ranking.peek() < Float.POSITIVE_INFINITY; given++) {
      assertThat(ranking.peek()).isGreaterThanOrEqualTo(last);
      last = ranking.peek();
      int position = ranking.take();
      assertThat(scores[position]).isEqualTo(last);
      scores[position] = Float.NaN;
    }
    assertThat(given).isEqualTo(length - (length + 6) / 7);
  }
}
