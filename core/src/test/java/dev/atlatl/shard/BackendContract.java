package dev.atlatl.shard;

import static dev.atlatl.shard.HitAssertions.assertHolds;
import static dev.atlatl.shard.HitAssertions.assertRecall;
import static dev.atlatl.shard.HitAssertions.assertSame;
import static dev.atlatl.shard.Samples.N;
import static dev.atlatl.shard.Samples.QUERIES;
import static dev.atlatl.shard.Samples.TYPED;
import static dev.atlatl.shard.Samples.ids;
import static dev.atlatl.shard.Samples.nearest;
import static dev.atlatl.shard.Samples.rows;
import static dev.atlatl.shard.Samples.typedRows;
import static dev.atlatl.shard.Samples.vectors;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.CorruptIndexException;
import dev.atlatl.Hit;
import dev.atlatl.IndexReader;
import dev.atlatl.InvalidQueryException;
import dev.atlatl.Metric;
import dev.atlatl.Query;
import dev.atlatl.Sharding;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.ColumnType.Kind;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.Shard;
import dev.atlatl.snapshot.StoredFile;
import dev.atlatl.storage.Parallel;
import dev.atlatl.testing.Minio;
import dev.atlatl.testing.TestIndex;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every backend must do, seen through {@link IndexReader}. */
public abstract class BackendContract {
  protected static final int DIM = Samples.DIM;

  @TempDir protected Path temp;
  protected Path index;

  protected abstract String backend();

  protected List<Metric> metrics() {
    return List.of(Metric.values());
  }

  @BeforeEach
  void chooseAnAwkwardPath() {
    index = temp.resolve("a b=%41 ?#'索引");
  }

  protected TestIndex indexOf(List<Row> rows) {
    return TestIndex.of(rows).backend(backend()).payload(N).queries(150);
  }

  @Test
  void eachMetricReachesTheRecallTargetAndCanBeExact() {
    for (Metric metric : metrics()) {
      List<Row> rows = rows(4000, DIM);
      Random lengths = new Random(3);
      if (metric != Metric.L2) {
        rows.forEach(row -> scale(row.vector(), (float) Math.pow(100, lengths.nextDouble()), 0));
      }
      assertThat(indexOf(rows).metric(metric).publish(index).recall()).isGreaterThanOrEqualTo(0.95);
      try (IndexReader reader = IndexReader.open(index)) {
        assertRecall(reader, rows, row -> true, query -> query);
        for (float[] query : QUERIES.subList(0, 5)) {
          assertSame(
              reader.search(Query.nearest(query).exact()),
              nearest(rows, row -> true, query, metric, 10));
        }
      }
    }
  }

  @Test
  void recallHoldsFarFromTheOrigin() {
    List<Row> rows = rows(3000, DIM);
    List<float[]> queries = vectors(40, DIM, 2);
    rows.forEach(row -> scale(row.vector(), 1, 1000));
    queries.forEach(query -> scale(query, 1, 1000));
    indexOf(rows).publish(index);
    try (IndexReader reader = IndexReader.open(index)) {
      assertRecall(reader, rows, row -> true, queries, query -> query);
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 3, 16", "7, 1, 16", "100, 100, 16", "300, 385, 1", "20, 3072, 2"})
  void fewRowsOfAnyDimensionAreSearchedExactly(int count, int dim, int shards) {
    List<Row> rows = rows(count, dim);
    indexOf(rows).sharding(Sharding.cluster(shards)).publish(index);
    float[] query = vectors(1, dim, 2).get(0);
    try (IndexReader reader = IndexReader.open(index)) {
      for (int k : new int[] {1, 10, 1000}) {
        assertSame(
            reader.search(Query.nearest(query).k(k)),
            nearest(rows, row -> true, query, Metric.L2, k));
      }
    }
  }

  @Test
  void aSearchHasTheHitsThatItAsksFor() {
    List<Row> rows = rows(6000, DIM);
    indexOf(rows).sharding(Sharding.cluster(1)).publish(index);
    float[] query = QUERIES.get(0);
    List<Hit> truth = nearest(rows, row -> true, query, Metric.L2, 4);
    try (IndexReader reader = IndexReader.open(index)) {
      assertThat(ids(reader.search(Query.nearest(query).k(5000))))
          .hasSize(5000)
          .doesNotHaveDuplicates();
      assertThat(reader.search(Query.nearest(query).k(7000))).hasSize(6000);
      assertRecall(reader, rows, row -> true, asked -> asked.k(1));
      assertRecall(reader, rows, row -> true, asked -> asked.k(200));
      double between = (truth.get(2).distance() + truth.get(3).distance()) / 2;
      assertSame(
          reader.search(Query.nearest(query).exact().maxDistance(between)), truth.subList(0, 3));
      assertThatThrownBy(() -> reader.search(Query.nearest(new float[DIM + 1])))
          .isInstanceOf(InvalidQueryException.class)
          .hasMessageContainingAll("25", "24");
    }
  }

  @Test
  void equalVectorsTieByIdAndHideNoOthers() {
    List<float[]> vectors = new ArrayList<>(vectors(4500, DIM, 1));
    vectors.addAll(Collections.nCopies(1500, vectors.get(0)));
    List<Row> rows = rows(vectors);
    indexOf(rows).publish(index);
    try (IndexReader reader = IndexReader.open(index)) {
      assertRecall(reader, rows, row -> true, query -> query);
      assertThat(ids(reader.search(Query.nearest(vectors.get(0)).k(3).exact())))
          .containsExactly(-5999L, -5998L, -5997L);
    }
  }

  @Test
  void filtersGiveKHitsAtTheRecallTarget() {
    List<Row> rows = rows(10_000, DIM);
    rows.subList(0, 12).forEach(row -> scale(row.vector(), 1, 30));
    indexOf(rows).publish(index);
    try (IndexReader reader = IndexReader.open(index)) {
      for (int matching : new int[] {12, 100, 1000, 5000}) {
        assertRecall(
            reader,
            rows,
            row -> (Long) row.id() > -matching,
            query -> query.filter("n < " + matching));
      }
      assertRecall(
          reader, rows, row -> (Long) row.id() % 3 == 0, query -> query.filter("id % 3 == 0"));
      assertThat(reader.search(Query.nearest(QUERIES.get(0)).filter("n < 0"))).isEmpty();
    }
  }

  @Test
  void aContextSeesItsOwnRowsBesideAFarLargerOne() {
    List<float[]> vectors = vectors(5005, DIM, 1);
    List<Row> rows =
        IntStream.range(0, vectors.size())
            .mapToObj(
                n -> new Row(n % 5000L, vectors.get(n), List.of(n < 5000 ? "large" : "small")))
            .toList();
    indexOf(rows)
        .payload()
        .context(Samples.column("tenant", Kind.STRING))
        .sharding(Sharding.cel("tenant == 'other' ? 0u : 1u", 2))
        .publish(index);
    try (IndexReader reader = IndexReader.open(index)) {
      for (String tenant : List.of("large", "small")) {
        assertRecall(
            reader,
            rows,
            row -> row.stored().contains(tenant),
            query -> query.context("tenant", tenant));
      }
      assertThat(reader.lookup(Query.like(2L).context("tenant", "small")).orElseThrow().vector())
          .isEqualTo(vectors.get(5002));
      assertThat(reader.lookup(Query.like(9L).context("tenant", "small"))).isEmpty();
      assertThatThrownBy(() -> reader.search(Query.nearest(QUERIES.get(0))))
          .hasMessageContaining("tenant");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void idsAndPayloadsComeBackUnchanged(boolean stringIds) {
    List<Row> rows = typedRows(stringIds, 3);
    indexOf(rows).payload(TYPED.toArray(Column[]::new)).publish(index);
    try (IndexReader reader = IndexReader.open(index)) {
      assertHolds(reader, rows);
      Query any = Query.nearest(QUERIES.get(0));
      assertThat(ids(reader.search(any.filter("page.lang == 'en' && 'a' in tags"))))
          .containsExactly(rows.get(0).id());
      assertThat(reader.search(any.payload("tags", "a.b")).get(0).payload().keySet())
          .containsExactly("tags", "a.b");
      assertThat(reader.lookup(stringIds ? "07" : 7L)).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 30_000})
  void eachHitHasItsOwnLightOrHeavyPayload(int bytes) {
    List<Row> rows = new ArrayList<>();
    Random random = new Random(1);
    for (float[] vector : Samples.vectors(100, DIM, 1)) {
      byte[] value = new byte[bytes];
      random.nextBytes(value);
      rows.add(new Row((long) rows.size(), vector, List.of(value)));
    }
    indexOf(rows).payload(Samples.column("blob", Kind.BINARY)).publish(index);
    try (IndexReader reader = IndexReader.open(index)) {
      assertThat(reader.search(Query.nearest(QUERIES.get(0)).payload("blob", "blob")))
          .hasSize(10)
          .allSatisfy(
              hit ->
                  assertThat(hit.payload().get("blob"))
                      .isEqualTo(rows.get((int) (long) hit.id()).stored().get(0)));
    }
  }

  @Test
  void aDamagedFileIsAnErrorThatNamesIt() throws IOException {
    Shard shard = indexOf(rows(300, DIM)).publish(index).shards().get(0);
    for (StoredFile stored : shard.files()) {
      Path file = index.resolve(shard.folder()).resolve(stored.path());
      byte[] intact = Files.readAllBytes(file);
      byte[] flipped = intact.clone();
      flipped[intact.length / 2] ^= 1;
      for (byte[] damaged :
          Arrays.asList(flipped, Arrays.copyOf(intact, intact.length / 2), null)) {
        Files.delete(file);
        if (damaged != null) {
          Files.write(file, damaged);
        }
        assertThatThrownBy(
                () -> {
                  try (IndexReader reader = IndexReader.open(index)) {
                    reader.search(Query.nearest(QUERIES.get(0)).exact());
                  }
                })
            .isInstanceOf(CorruptIndexException.class)
            .hasMessageContaining(file.toString());
      }
      Files.write(file, intact);
    }
  }

  @Test
  void threadsSearchOnS3ThroughACacheOfOneShard() {
    String location = Minio.shared().newLocation();
    Map<String, String> options = new HashMap<>(Minio.shared().optionMap());
    options.putAll(Map.of("cache_dir", index.toString(), "cache_size", "1"));
    List<Row> rows = rows(1500, DIM);
    indexOf(rows)
        .queries(10)
        .storageOptions(options)
        .sharding(Sharding.cluster(3))
        .publish(location);
    try (IndexReader reader = IndexReader.open(location, options)) {
      Parallel.forEach(
          QUERIES.subList(0, 4),
          query -> {
            assertThat(reader.search(Query.nearest(query))).hasSize(10);
            assertSame(
                reader.search(Query.nearest(query).exact()),
                nearest(rows, row -> true, query, Metric.L2, 10));
          });
    }
    assertThat(index).isEmptyDirectory();
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void closingLeavesNoFileOpenOrMapped() throws Exception {
    indexOf(rows(1500, DIM)).publish(index);
    try (IndexReader reader = IndexReader.open(index);
        InputStream control = Files.newInputStream(index.resolve("_CURRENT"))) {
      reader.search(
          List.of(Query.like(0L), Query.like(0L).exact(), Query.like(0L).filter("n < 9")));
      assertThat(filesInUse()).as("%s is seen", control).isNotEmpty();
    }
    // An engine's own threads may let go a moment later.
    for (int wait = 0; wait < 100 && !filesInUse().isEmpty(); wait++) {
      Thread.sleep(50);
    }
    assertThat(filesInUse()).isEmpty();
  }

  @Test
  void anUnknownOptionIsRefusedBeforeAnyWork() {
    assertThatThrownBy(() -> indexOf(rows(3, 2)).indexOptions(Map.of("speed", "9")).publish(index))
        .isInstanceOf(ConfigValidationException.class)
        .hasMessageContaining("speed");
    assertThat(index).doesNotExist();
  }

  /** An index under {@code src/test} is never written again: it stands for users' old indexes. */
  @Test
  void everyFormatVersionStaysReadable() {
    IntStream.rangeClosed(1, newestFormat())
        .forEach(version -> assertReadable(Path.of("src/test/format-" + version)));
  }

  /** Of the backend's own files. */
  protected int newestFormat() {
    return 1;
  }

  private void assertReadable(Path committed) {
    List<Row> rows = typedRows(true, 1100);
    if (Files.notExists(committed)) {
      indexOf(rows).payload(TYPED.toArray(Column[]::new)).metric(Metric.COSINE).publish(committed);
      throw new AssertionError("Wrote " + committed + " for a new format. Commit it.");
    }
    try (IndexReader reader = IndexReader.open(committed)) {
      assertThat(reader.manifest().backend()).isEqualTo(backend());
      assertHolds(reader, rows.subList(0, 3));
      assertRecall(reader, rows, row -> true, query -> query);
    }
  }

  /** The folder of a snapshot's first shard. */
  protected Path folderOf(Manifest manifest) {
    return index.resolve(manifest.shards().get(0).folder());
  }

  private List<String> filesInUse() throws IOException {
    List<String> files = new ArrayList<>(Files.readAllLines(Path.of("/proc/self/maps")));
    for (File descriptor : new File("/proc/self/fd").listFiles()) {
      files.add(descriptor.getCanonicalPath());
    }
    return files.stream().filter(file -> file.contains(temp.toString())).toList();
  }

  private static void scale(float[] vector, float factor, float offset) {
    for (int i = 0; i < vector.length; i++) {
      vector[i] = vector[i] * factor + offset * (i % 3);
    }
  }
}
