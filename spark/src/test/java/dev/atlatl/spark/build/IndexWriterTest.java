package dev.atlatl.spark.build;

import static dev.atlatl.spark.build.Inputs.DIM;
import static dev.atlatl.spark.build.Inputs.assertEven;
import static dev.atlatl.spark.build.Inputs.assertRecall;
import static dev.atlatl.spark.build.Inputs.frame;
import static dev.atlatl.spark.build.Inputs.writer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.atlatl.Entry;
import dev.atlatl.IndexReader;
import dev.atlatl.Query;
import dev.atlatl.Sharding;
import dev.atlatl.shard.Row;
import dev.atlatl.shard.Samples;
import dev.atlatl.snapshot.Shard;
import dev.atlatl.spark.TestSpark;
import dev.atlatl.testing.FaultyStorage;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IndexWriterTest {
  private final SparkSession spark = TestSpark.session();

  @TempDir Path index;

  @ParameterizedTest
  @ValueSource(ints = {50, 10_000})
  void sortedInputInOnePartitionWithManyEqualVectorsGivesEvenShards(int sampleSize) {
    List<float[]> vectors = new ArrayList<>(Samples.vectors(15_000, DIM, 1));
    vectors.addAll(Collections.nCopies(5_000, new float[DIM]));
    vectors.sort(Comparator.comparing(vector -> vector[0]));
    List<Row> rows = Samples.rows(vectors);
    BuildResult result =
        writer(index)
            .sharding(Sharding.cluster(8))
            .sampleSize(sampleSize)
            .write(frame(spark, rows).coalesce(1));
    assertEven(result);
    assertThat(result.shuffleBytes()).isBetween(15_000L * DIM * 4, 20_000L * (DIM * 4 + 48));
    try (IndexReader reader = IndexReader.open(index)) {
      assertRecall(reader, rows, row -> true, query -> query);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "array(double(id), 0d, -2d)",
        "array(tinyint(id), 0y, -2y)",
        "cast(array(id, 0, -2) as array<decimal(9, 2)>)",
        "concat('[', id, '.0, 0, -2e0]')",
        "concat(' [', id, '.  0. \\n -2.]')",
        "concat(id, ',0; 0; -2,0')",
        "named_struct('type', 1y, 'size', int(null), 'indices', cast(null as array<int>), 'values', array(double(id), 0d, -2d))",
        "named_struct('type', 0y, 'size', 3, 'indices', array(0, 2), 'values', array(double(id), -2d))"
      })
  void everyKindOfVectorColumnGivesTheSameVectors(String vector) {
    writer(index).write(spark.range(9).selectExpr("int(id) as id", vector + " as vector"));
    try (IndexReader reader = IndexReader.open(index)) {
      assertThat(reader.lookup(7).orElseThrow().vector()).containsExactly(7, 0, -2);
    }
  }

  @Test
  void oddNamesResolveAsInSparkAndValuesComeBackUnchanged() {
    Dataset<?> rows =
        spark.sql(
            """
        select '007 語' as `Page Id`, named_struct('Emb', array(1f, 2f), 'lang', 'en') as doc, 1 as `a.b`, 2 as `0:id`, 3 as _shard,
          timestamp'1969-12-31 23:59:59.000001Z' as at, timestamp_ntz'2024-02-29 01:02:03' as local, date'1500-03-15' as day,
          -1.50 as price, X'00FF' as blob, array(1L, null) as list, map('k', 0.5d) as map, null as nothing""");
    List<String> payload =
        List.of(
            "doc.lang",
            "a.b",
            "0:id",
            "_SHARD",
            "at",
            "local",
            "day",
            "price",
            "blob",
            "list",
            "map",
            "nothing",
            "doc");
    IndexWriter.to(index + "/a b=%41 索引/")
        .id("page id")
        .vector("doc.emb")
        .payload(payload)
        .write(rows);
    try (IndexReader reader = IndexReader.open(index.resolve("a b=%41 索引"))) {
      Entry entry = reader.lookup("007 語").orElseThrow();
      assertThat(entry.payload().keySet()).startsWith("lang", "a.b", "0:id", "_shard");
      assertThat(entry.payload().values())
          .containsExactly(
              "en",
              1,
              2,
              3,
              Instant.parse("1969-12-31T23:59:59.000001Z"),
              LocalDateTime.of(2024, 2, 29, 1, 2, 3),
              LocalDate.of(1500, 3, 15),
              new BigDecimal("-1.50"),
              new byte[] {0, -1},
              Arrays.asList(1L, null),
              Map.of("k", 0.5),
              null,
              Map.of("Emb", List.of(1f, 2f), "lang", "en"));
    }
  }

  @Test
  void anInputThatDiffersEachTimeIsReadOnce() {
    Dataset<?> rows =
        spark
            .range(0, 600, 1, 3)
            .selectExpr(
                "reflect('java.util.UUID', 'randomUUID') as id", "array(rand(), rand()) as vector")
            .limit(500);
    writer(index).sharding(Sharding.cluster(16)).write(rows);
    try (IndexReader reader = IndexReader.open(index)) {
      assertThat(Samples.ids(reader.search(Query.nearest(new float[2]).k(999))))
          .hasSize(500)
          .doesNotHaveDuplicates();
    }
    assertThat(
            spark
                .sparkContext()
                .getPersistentRDDs()
                .values()
                .exists(
                    rdd -> rdd.getStorageLevel().useDisk() && !rdd.getStorageLevel().useMemory()))
        .isFalse();
  }

  @Test
  void aRetriedTaskWinsItsShardAndTheResultSaysSo() {
    AtomicBoolean first = new AtomicBoolean(true);
    List<String> steps = Collections.synchronizedList(new ArrayList<>());
    try (FaultyStorage storage = FaultyStorage.remoteOver(index.toString())) {
      storage.inject(
          call ->
              call.path().matches(".*db=00001.*cells.bin") && first.getAndSet(false)
                  ? FaultyStorage.Fault.LOSE_REPLY
                  : FaultyStorage.Fault.NONE);
      BuildResult result =
          writer(storage.location())
              .sharding(Sharding.cluster(2))
              .label("model", "v2")
              .batchSize(40)
              .maxWritesPerSecond(200)
              .progress((step, done, total) -> steps.add(step))
              .write(frame(spark, Samples.rows(200, DIM)));
      assertThat(result.shards()).extracting(Shard::attempt).containsExactly(0, 1);
      assertThat(result.shards()).extracting(Shard::checkpointId).doesNotHaveDuplicates();
      assertThat(index.resolve(result.shards().get(1).folder()).getParent().toFile().list())
          .hasSize(1);
      assertThat(result.manifest().labels()).containsEntry("model", "v2");
      assertThat(List.copyOf(steps).stream().distinct())
          .containsExactlyElementsOf(result.timings().keySet());
    }
  }

  @Test
  void heavyPayloadsOfALanceTableStayOutOfTheShuffle(@TempDir Path table) {
    String html = "array_join(transform(sequence(1, 500), i -> sha2(concat(id, ':', i), 256)), '')";
    spark
        .range(0, 400, 1, 2)
        .selectExpr("id", "array(1d, id) as vector", html + " as html")
        .write()
        .format("atlatl-lance")
        .save(table.resolve("pages.lance").toString());
    Dataset<org.apache.spark.sql.Row> pages =
        spark.read().format("atlatl-lance").load(table.resolve("pages.lance").toString());
    BuildResult result = writer(index).payload("html").sharding(Sharding.cluster(3)).write(pages);
    assertThat(result.shuffleBytes()).isLessThan(400 * 200);
    assertThat(result.manifest().source().version()).isEqualTo(1);
    try (IndexReader reader = IndexReader.open(index)) {
      assertThat(reader.lookup(77).orElseThrow().payload())
          .containsEntry("html", pages.where("id = 77").first().getAs("html"));
    }
  }

  @Test
  void itWorksWithKryoWideTasksAndNoAdaptiveExecution() throws IOException {
    spark.stop();
    try (SparkSession other =
        TestSpark.builder()
            .config("spark.task.cpus", 2)
            .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .config("spark.sql.adaptive.enabled", false)
            .getOrCreate()) {
      List<Row> rows = Samples.rows(3000, DIM);
      assertEven(
          writer(index)
              .sharding(Sharding.cluster(3))
              .sampleSize(100)
              .write(frame(other, rows).repartition(2)));
      try (IndexReader reader = IndexReader.open(index)) {
        assertRecall(reader, rows, row -> true, query -> query);
      }
    }
  }

  @Test
  void everyPassSeesOneTime() {
    Dataset<?> rows =
        spark
            .range(50)
            .selectExpr("unix_micros(now()) + id as id", "array(1f, float(id)) as vector");
    assertThat(writer(index).write(rows).rows()).isEqualTo(50);
  }

  @Test
  void aNestedColumnCanBeContextAndPayload() {
    Dataset<?> rows =
        spark
            .range(9)
            .selectExpr(
                "id", "array(1f, float(id)) as vector", "named_struct('org', id % 2) as doc");
    writer(index)
        .payload("doc.org")
        .sharding(Sharding.cel("org", 2).columns(Map.of("org", "doc.org")))
        .write(rows);
    try (IndexReader reader = IndexReader.open(index)) {
      assertThat(reader.search(Query.like(3).context("org", 1)))
          .hasSize(4)
          .allMatch(hit -> hit.payload().equals(Map.of("org", 1L)));
    }
  }
}
