package dev.atlatl.spark.build;

import static dev.atlatl.spark.build.Inputs.assertRecall;
import static dev.atlatl.spark.build.Inputs.n;
import static dev.atlatl.spark.build.Inputs.writer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.IndexReader;
import dev.atlatl.InvalidQueryException;
import dev.atlatl.Metric;
import dev.atlatl.Query;
import dev.atlatl.ShardAssignmentException;
import dev.atlatl.Sharding;
import dev.atlatl.shard.Row;
import dev.atlatl.shard.Samples;
import dev.atlatl.snapshot.Shard;
import dev.atlatl.spark.TestSpark;
import dev.atlatl.testing.Minio;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class StrategiesTest {
  private static final List<Row> ROWS = Samples.rows(1600, Inputs.DIM);
  private static final String BY_TENANT =
      "tenant_id == \"acme\" ? 0u : tenant_id == \"corp\" ? 1u : 2u";
  private static final Map<String, Sharding> STRATEGIES =
      Map.of(
          "cluster",
          Sharding.cluster(4),
          "lsh",
          Sharding.lsh(4),
          "explicit",
          Sharding.explicit("part", 4),
          "cel",
          Sharding.cel(BY_TENANT, 4));

  @TempDir Path folder;

  private static Dataset<?> input() {
    return Inputs.frame(TestSpark.session(), ROWS)
        .selectExpr(
            "*",
            "int(n % 4) as part",
            "element_at(array('acme', 'corp', 'x', 'y'), int(n % 4) + 1) as tenant_id");
  }

  static Stream<Arguments> pairs() {
    return STRATEGIES.keySet().stream()
        .sorted()
        .flatMap(
            strategy ->
                Stream.of("cells", "lance", "sqlite-vec")
                    .map(backend -> Arguments.of(strategy, backend)));
  }

  @ParameterizedTest
  @MethodSource("pairs")
  void eachPairReachesTheRecallTargetOnDisk(String strategy, String backend) {
    buildAndSearch(strategy, backend, folder.toString(), Map.of());
  }

  @ParameterizedTest
  @MethodSource("pairs")
  void eachPairReachesTheRecallTargetOnS3(String strategy, String backend) {
    buildAndSearch(strategy, backend, Minio.shared().newLocation(), Minio.shared().optionMap());
  }

  private static void buildAndSearch(
      String strategy, String backend, String location, Map<String, String> storage) {
    BuildResult result =
        writer(location)
            .sharding(STRATEGIES.get(strategy))
            .backend(backend)
            .storageOptions(storage)
            .write(input());
    assertThat(result.rows()).isEqualTo(ROWS.size());
    assertThat(result.manifest().recall()).isGreaterThanOrEqualTo(0.95);
    assertThat(result.manifest().schema().payload()).isEmpty();
    try (IndexReader reader = IndexReader.open(location, storage)) {
      if (strategy.equals("cel")) {
        assertThat(result.shards()).extracting(Shard::rows).containsExactly(400L, 400L, 800L, 0L);
        assertRecall(
            reader, ROWS, row -> n(row) % 4 == 2, query -> query.context("tenant_id", "x"));
      } else {
        assertRecall(reader, ROWS, row -> true, query -> query);
      }
      if (strategy.equals("explicit")) {
        assertThat(reader.search(Query.like(0).shards(3).k(999)))
            .hasSize(400)
            .allMatch(hit -> (Long) hit.id() % 4 == -3);
      }
    }
  }

  @Test
  void aContextIsWholeOrRefusedAndItsIdsAreItsOwn() {
    Dataset<?> twice =
        input()
            .where("n < 20")
            .selectExpr("n div 2 as id", "vector", "n % 2 as `Org Id`", "'eu' as region");
    writer(folder)
        .sharding(Sharding.cel("region == 'eu' ? org : 2", 3).columns(Map.of("org", "Org Id")))
        .write(twice);
    Query like = Query.like(3);
    try (IndexReader reader = IndexReader.open(folder)) {
      Query whole = like.context("org", 1).context("region", "eu");
      assertThat(reader.lookup(whole).orElseThrow().vector()).containsExactly(ROWS.get(7).vector());
      assertThat(reader.search(whole.k(99))).hasSize(10);
      assertThat(reader.search(Query.nearest(ROWS.get(0).vector()).k(99).allContexts()))
          .hasSize(20);
      assertThat(reader.search(whole.vector(ROWS.get(0).vector()).context("org", 7))).isEmpty();
      for (Query partial : List.of(like, like.context("org", 1), whole.context("colour", "red"))) {
        assertThatThrownBy(() -> reader.search(partial))
            .isInstanceOf(InvalidQueryException.class)
            .hasMessageContainingAll("org", "region");
      }
      assertThatThrownBy(() -> reader.search(like.allContexts()))
          .hasMessageContaining("2 contexts");
    }
  }

  @ParameterizedTest
  @CsvSource({"-1, -1", "4, 0 to 3", "null, null"})
  void aShardNumberOutOfRangeNamesItsRow(String number, String cause) {
    Dataset<?> rows =
        input()
            .where("n < 20")
            .selectExpr("id", "vector", "if(n = 17, " + number + ", part) as part");
    for (Sharding sharding : List.of(Sharding.explicit("part", 4), Sharding.cel("part", 4))) {
      assertThatThrownBy(() -> writer(folder).sharding(sharding).maxBadRows(5).write(rows))
          .isInstanceOf(ShardAssignmentException.class)
          .hasMessageContainingAll("id=-17", cause);
    }
  }

  @Test
  void whatCannotWorkIsRefusedBeforeAnyFileIsWritten() {
    List<IndexWriter> writers =
        List.of(
            writer(folder).backend("sqlite-vec").metric(Metric.DOT),
            writer(folder).backend("faiss"),
            writer(folder).indexOption("M", "16"),
            writer(folder).sharding(Sharding.cel("tenant_id", 2)),
            writer(folder).sharding(Sharding.cel("nobody == 1 ? 0 : 1", 2)),
            writer(folder).sharding(Sharding.explicit("tenant_id", 2)),
            writer(folder).payload("n", "N"),
            writer(folder).id("vector"),
            writer(folder).vector("n"));
    writers.forEach(
        writer ->
            assertThatThrownBy(() -> writer.write(input()))
                .isInstanceOf(ConfigValidationException.class));
    assertThat(folder).isEmptyDirectory();
  }
}
