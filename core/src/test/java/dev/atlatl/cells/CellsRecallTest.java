package dev.atlatl.cells;

import static dev.atlatl.shard.Samples.ids;
import static dev.atlatl.shard.Samples.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.atlatl.IndexReader;
import dev.atlatl.Metric;
import dev.atlatl.Query;
import dev.atlatl.Sharding;
import dev.atlatl.shard.Row;
import dev.atlatl.shard.Samples;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.testing.TestIndex;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Recall on fresh queries, with data large enough that a search skips most of it. */
class CellsRecallTest {
  private static final int ROWS = 30_000;

  @TempDir Path index;
  private final Random random = new Random(1);

  @Test
  void itHoldsForAnyKAndForQueriesUnlikeTheData() {
    IntFunction<List<float[]>> data = clusters(48, 300, 1);
    Manifest manifest = build(data.apply(ROWS), Metric.COSINE);
    List<float[]> queries = data.apply(300);
    assertThat(manifest.recallLevels().get(1).effort().breadth()).isLessThan(ROWS / 4.0);
    assertThat(recall(queries, query -> query))
        .isGreaterThan(0.945)
        .isCloseTo(manifest.recall(), within(0.02));
    assertThat(recall(queries, query -> query.recall(0.99))).isGreaterThan(0.985);
    for (int k : new int[] {1, 100, 1000}) {
      assertThat(recall(queries, query -> query.k(k))).as("k = " + k).isGreaterThan(0.94);
    }
    assertThat(recall(clusters(48, 300, 1).apply(300), query -> query)).isGreaterThan(0.9);
  }

  /** The rows lie near a space of 12 dimensions, and the queries anywhere. */
  @ParameterizedTest
  @EnumSource(Metric.class)
  void itHoldsForQueriesOffTheRowsSubspace(Metric metric) {
    List<float[]> axes = clusters(96, 1, 0).apply(12);
    List<float[]> vectors = clusters(96, 1, 0).apply(ROWS);
    for (float[] vector : vectors) {
      for (float[] axis : axes) {
        float weight = (float) random.nextGaussian();
        IntStream.range(0, vector.length).forEach(i -> vector[i] += weight * axis[i]);
      }
    }
    assertThat(build(vectors, metric).recallLevels().get(1).effort().breadth())
        .isLessThan(ROWS / 8.0);
    List<float[]> queries = clusters(96, 1, 0).apply(200);
    queries.forEach(query -> IntStream.range(0, query.length).forEach(i -> query[i] *= 4));
    assertThat(recall(queries, query -> query)).isGreaterThan(0.9);
  }

  @Test
  void aSmallGreatestDistanceLosesNoNearDuplicate() {
    List<float[]> vectors = clusters(8, 20, 2).apply(5000);
    build(vectors, Metric.L2);
    try (IndexReader reader = IndexReader.open(index)) {
      vectors.forEach(vector -> vector[0] += 0.001f);
      long nearest =
          vectors.stream()
              .filter(vector -> reader.search(Query.nearest(vector)).get(0).distance() <= 0.002)
              .count();
      long within =
          vectors.stream()
              .filter(vector -> !reader.search(Query.nearest(vector).maxDistance(0.002)).isEmpty())
              .count();
      assertThat(within).isEqualTo(nearest).isGreaterThan(4950);
    }
  }

  /** Seen from the middle, the cloud's cells are the nearer ones, and its rows the farther. */
  @Test
  void itHoldsWhereWideCellsHideTightOnes() {
    int dim = 256;
    List<float[]> vectors = new ArrayList<>();
    for (float[] point : clusters(dim, 3000, 1).apply(ROWS)) {
      IntStream.range(0, dim).forEach(i -> point[i] *= 1.2f);
      vectors.add(point);
    }
    for (float[] point : clusters(dim, 4, 12).apply(2000)) {
      IntStream.range(0, dim).forEach(i -> point[i] *= 0.11f);
      vectors.add(point);
    }
    build(vectors, Metric.L2);
    assertThat(recall(clusters(dim, 1, 0).apply(100), query -> query)).isGreaterThan(0.9);
  }

  @ParameterizedTest
  @ValueSource(ints = {30, 100})
  void itHoldsInTightClustersFarApart(int apart) {
    IntFunction<List<float[]>> data = clusters(64, 40, apart);
    Manifest manifest = build(data.apply(ROWS), Metric.L2);
    assertThat(manifest.recallLevels().get(1).effort().breadth()).isLessThan(ROWS / 4.0);
    assertThat(recall(data.apply(200), query -> query)).isGreaterThan(0.945);
  }

  @Test
  void regionsFarApartInOneShardStayQuickToSearch() {
    IntFunction<List<float[]>> data = clusters(3, 2, 1000);
    Manifest manifest =
        TestIndex.of(rows(data.apply(2 * ROWS)))
            .payload(Samples.N)
            .metric(Metric.L2)
            .sharding(Sharding.cluster(1))
            .queries(1000)
            .publish(index);
    assertThat(manifest.recallLevels().get(1).effort().breadth()).isLessThan(1000);
    assertThat(recall(data.apply(200), query -> query)).isGreaterThan(0.945);
  }

  @Test
  void itHoldsForProductsWithLengthsThatSpanAHundredfold() {
    IntFunction<List<float[]>> data = clusters(32, 100, 1);
    List<float[]> vectors = data.apply(ROWS);
    for (float[] vector : vectors) {
      float length = (float) Math.pow(100, random.nextDouble());
      IntStream.range(0, vector.length).forEach(i -> vector[i] *= length);
    }
    assertThat(build(vectors, Metric.DOT).recallLevels().get(1).effort().breadth())
        .isLessThan(ROWS / 4.0);
    assertThat(recall(data.apply(200), query -> query)).isGreaterThan(0.945);
    assertThat(recall(List.of(new float[32]), query -> query)).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 385})
  void itHoldsInOddDimensions(int dim) {
    IntFunction<List<float[]>> data = clusters(dim, 50, 2);
    build(data.apply(6000), Metric.L2);
    assertThat(recall(data.apply(200), query -> query)).isGreaterThan(0.94);
  }

  @ParameterizedTest
  @ValueSource(floats = {-128, 0, 0.5f})
  void vectorsThatFitInBytesComeBackUnchangedFromLessRoom(float lowest) {
    List<float[]> vectors = clusters(301, 1, 0).apply(1500);
    vectors.forEach(
        vector ->
            IntStream.range(0, 301)
                .forEach(i -> vector[i] = (int) lowest + (float) random.nextInt(256)));
    vectors.get(1400)[0] = lowest;
    long bytes =
        TestIndex.of(rows(vectors))
            .payload(Samples.N)
            .sharding(Sharding.cluster(1))
            .publish(index)
            .shards()
            .get(0)
            .bytes();
    assertThat(bytes < 1500 * 301 * Float.BYTES / 2).isEqualTo(lowest != 0.5f);
    try (IndexReader reader = IndexReader.open(index)) {
      IntStream.range(0, 1500)
          .forEach(
              n ->
                  assertThat(reader.lookup(-n).orElseThrow().vector())
                      .containsExactly(vectors.get(n)));
    }
  }

  private Manifest build(List<float[]> vectors, Metric metric) {
    return TestIndex.of(rows(vectors))
        .payload(Samples.N)
        .metric(metric)
        .sharding(Sharding.cluster(3))
        .queries(1000)
        .publish(index);
  }

  /** Draws points around new centres that lie this many cluster widths apart. */
  private IntFunction<List<float[]>> clusters(int dim, int count, double apart) {
    double[] centres =
        random.doubles((long) dim * count).map(unused -> random.nextGaussian() * apart).toArray();
    return points ->
        random
            .ints(points, 0, count)
            .mapToObj(
                cluster -> {
                  float[] vector = new float[dim];
                  for (int i = 0; i < dim; i++) {
                    vector[i] = (float) (centres[cluster * dim + i] + random.nextGaussian());
                  }
                  return vector;
                })
            .toList();
  }

  /** Against the exact search, which the backend contract checks against plain arithmetic. */
  private double recall(List<float[]> queries, UnaryOperator<Query> settings) {
    try (IndexReader reader = IndexReader.open(index)) {
      return queries.stream()
          .mapToDouble(
              vector -> {
                Query query = settings.apply(Query.nearest(vector).payload());
                var truth = new HashSet<>(ids(reader.search(query.exact())));
                return (double) ids(reader.search(query)).stream().filter(truth::contains).count()
                    / truth.size();
              })
          .average()
          .orElseThrow();
    }
  }

  @Test
  void equalVectorsInManyShardsTieByTheSmallestIds() {
    List<float[]> vectors = new ArrayList<>(clusters(32, 50, 1).apply(15_000));
    vectors.addAll(Collections.nCopies(5000, vectors.get(0)));
    TestIndex.of(rows(vectors)).payload(Samples.N).sharding(Sharding.cluster(16)).publish(index);
    assertThat(recall(vectors.subList(0, 1), query -> query)).isEqualTo(1);
  }

  @Test
  void itHoldsAcrossManySmallContexts() {
    IntFunction<List<float[]>> data = clusters(32, 200, 1);
    List<Row> rows =
        rows(data.apply(20_000)).stream()
            .map(row -> new Row(row.id(), row.vector(), List.of((Long) row.stored().get(0) % 1000)))
            .toList();
    TestIndex.of(rows).context(Samples.N).sharding(Sharding.cel("n % 4", 4)).publish(index);
    assertThat(recall(data.apply(50), Query::allContexts)).isGreaterThan(0.95);
  }
}
