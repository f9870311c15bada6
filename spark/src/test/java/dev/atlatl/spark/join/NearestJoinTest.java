package dev.atlatl.spark.join;

import static dev.atlatl.spark.join.Points.matchIds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.InvalidQueryException;
import dev.atlatl.Metric;
import dev.atlatl.Sharding;
import dev.atlatl.SnapshotNotFoundException;
import dev.atlatl.spark.build.IndexWriter;
import dev.atlatl.testing.Minio;
import dev.atlatl.vector.Distance;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins with a published index. A test that takes a flag runs whole and by shard. */
class NearestJoinTest {
  private static final int ROWS = 6000;

  @TempDir static Path folder;
  private static String pages;
  private static String byLang;

  private final SparkSession spark = Points.session();
  private final Dataset<Row> queries = Points.range(spark, ROWS - 100, ROWS + 100);

  @BeforeAll
  static void build() {
    Dataset<Row> rows = Points.range(Points.session(), 0, ROWS);
    pages = folder.resolve("pages").toString();
    byLang = folder.resolve("by lang").toString();
    writer(pages).sharding(Sharding.cluster(5)).write(rows);
    writer(byLang).sharding(Sharding.cel("lang == 'en' ? 0u : 2u", 3)).write(rows);
  }

  private static IndexWriter writer(String index) {
    return IndexWriter.to(index).id("id").vector("embedding").payload("title", "lang");
  }

  private NearestJoin join(Dataset<Row> rows, boolean byShard) {
    spark.conf().set(JoinSettings.MAX_INDEX_BYTES, byShard ? "100k" : "1g");
    return NearestJoin.of(rows, "embedding").index(pages);
  }

  /** By brute force, among the rows that a query may match. */
  private static Map<Long, List<Long>> truth(int k, BiPredicate<Long, Long> allowed) {
    List<float[]> vectors = LongStream.range(0, ROWS).mapToObj(Points::vector).toList();
    Map<Long, List<Long>> truth = new HashMap<>();
    for (long id = ROWS - 100; id < ROWS + 100; id++) {
      long query = id;
      Distance distance = new Distance(Metric.COSINE, Points.vector(query));
      double[] distances = vectors.stream().mapToDouble(distance::to).toArray();
      truth.put(
          query,
          LongStream.range(0, ROWS)
              .filter(row -> distances[(int) row] < 0.8 && allowed.test(query, row))
              .boxed()
              .sorted(Comparator.comparingDouble(row -> distances[row.intValue()]))
              .limit(k)
              .toList());
    }
    return truth;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void findsTheNearestRows(boolean byShard) {
    Map<Long, List<Long>> truth = truth(10, (query, row) -> true);
    Dataset<Row> matches = join(queries, byShard).run();

    assertThat(matches.columns())
        .containsExactly(
            "id",
            "embedding",
            "lang",
            "title",
            "match_id",
            "distance",
            "rank",
            "match_title",
            "match_lang");
    assertThat(Points.plan(matches).contains("Exchange")).isEqualTo(byShard);
    assertThat(Points.recall(matchIds(matches), truth)).isGreaterThanOrEqualTo(0.95);
    assertThat(matches.collectAsList())
        .hasSize(2000)
        .allSatisfy(
            row -> {
              long id = row.getLong(0);
              long match = row.getLong(4);
              assertThat(row.<Float>getList(1).get(3)).isEqualTo(Points.vector(id)[3]);
              assertThat(row.getString(3)).isEqualTo("page " + id);
              assertThat(row.getString(7)).isEqualTo("page " + match);
              assertThat(row.getFloat(5))
                  .isCloseTo(
                      new Distance(Metric.COSINE, Points.vector(id)).to(Points.vector(match)),
                      within(1e-6f));
            });
    assertThat(matches.select(queries.col("title")).distinct().count()).isEqualTo(200);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void filtersAndLeavesOutTheQueryItself(boolean byShard) {
    Dataset<Row> matches =
        join(queries, byShard).k(4).exact().excludeSelf("ID").filter("lang != 'de'").run();

    assertThat(matchIds(matches))
        .isEqualTo(truth(4, (query, row) -> !query.equals(row) && row % 3 != 1));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void searchesEachQueryInItsContext(boolean byShard) {
    Dataset<Row> renamed = queries.withColumnRenamed("lang", "language");
    Supplier<NearestJoin> join = () -> join(renamed, byShard).index(byLang).k(3).exact();

    assertThat(matchIds(join.get().contextColumns(Map.of("lang", "language")).run()))
        .isEqualTo(truth(3, (query, row) -> query % 3 == row % 3));
    assertThat(matchIds(join.get().allContexts().run())).isEqualTo(truth(3, (query, row) -> true));
    assertThatThrownBy(() -> join.get().run()).hasMessageContaining("[lang]");
    assertThatThrownBy(() -> join.get().contextColumns("title").run())
        .hasMessageContaining("[lang]");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void keepsUnmatchedQueriesOnRequest(boolean byShard) {
    float[] nan = Points.vector(1);
    nan[2] = Float.NaN;
    Dataset<Row> odd =
        Points.of(
            spark,
            List.of(
                Points.row(0, Points.vector(0)),
                Points.row(0, Points.vector(0)),
                Points.row(1, nan),
                Points.row(2, null),
                Points.row(3, new float[3]),
                Points.row(4, new float[Points.DIM]),
                Points.row(5, Points.vector(ROWS))));
    Supplier<NearestJoin> join = () -> join(odd, byShard).maxDistance(1e-4).skipBadRows();

    assertThat(matchIds(join.get().run())).isEqualTo(Map.of(0L, List.of(0L, 0L)));
    assertThat(join.get().keepUnmatched().run().select("id", "match_id").collectAsList())
        .map(Row::toString)
        .containsExactlyInAnyOrder(
            "[0,0]", "[0,0]", "[1,null]", "[2,null]", "[3,null]", "[4,null]", "[5,null]");
  }

  @Test
  void namesABadQuery() {
    Dataset<Row> odd = Points.of(spark, List.of(Points.row(2, null), Points.row(3, new float[3])));

    assertThatThrownBy(() -> join(odd, false).excludeSelf("id").run().collect())
        .hasMessageContaining("The query with id 3: 'embedding' has 3 dimensions, expected 16")
        .hasRootCauseInstanceOf(InvalidQueryException.class);
  }

  @Test
  void refusesWrongSettingsBeforeAnyJob() {
    assertThatThrownBy(() -> join(queries, false).filter("year > 3").run())
        .hasMessageContaining("year");
    assertThatThrownBy(() -> join(queries, false).payload("html").run())
        .hasMessageContaining("[title, lang]");
    assertThatThrownBy(() -> join(queries, false).metric(Metric.L2).run())
        .hasMessageContaining("is cosine");
    assertThatThrownBy(() -> join(queries, false).excludeSelf("embedding").run())
        .hasMessageContaining("bigint or string");
    assertThatThrownBy(() -> join(queries, false).snapshot("none").run())
        .isInstanceOf(SnapshotNotFoundException.class);
    assertThatThrownBy(() -> NearestJoin.of(queries, "id").index(pages).run())
        .hasMessageContaining("holds bigint");
    assertThatThrownBy(() -> NearestJoin.of(queries, "embedding").run())
        .isInstanceOf(ConfigValidationException.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void namesNeverCollide(boolean byShard) {
    Dataset<Row> awkward =
        queries
            .limit(1)
            .selectExpr(
                "named_struct('v', cast(embedding as array<double>)) as `a b`",
                "1 as Rank",
                "2 as match_id",
                "3 as query",
                "4 as query",
                "map('k', 5) as `x.y`");
    join(queries, byShard);
    Dataset<Row> matches =
        NearestJoin.of(awkward, "`a b`.v").index(pages).k(1).payload("TITLE").run();

    assertThat(matches.columns())
        .endsWith("x.y", "match_match_id", "distance", "match_rank", "title");
    assertThat(matches.first().toString()).contains("1,2,3,4,Map(k -> 5),5900,");
  }

  @Test
  void oneSnapshotServesTheJoinAndSecretsStayOutOfThePlan() {
    Minio minio = Minio.shared();
    String index = minio.newLocation();
    IndexWriter writer = writer(index).storageOptions(minio.optionMap());
    String first = writer.write(Points.range(spark, 0, 50)).snapshot();
    spark.conf().set(JoinSettings.KEEP_OPEN, "0s");
    Supplier<NearestJoin> join =
        () -> join(queries, false).index(index).storageOptions(minio.optionMap());
    Dataset<Row> before = join.get().run();
    writer.write(Points.range(spark, 50, 100));

    assertThat(before.where("match_id < 50").count()).isEqualTo(2000);
    assertThat(join.get().run().where("match_id >= 50").count()).isEqualTo(2000);
    assertThat(matchIds(join.get().snapshot(first).run())).isEqualTo(matchIds(before));
    assertThat(Points.plan(before) + before.queryExecution().optimizedPlan().toJSON())
        .contains(first)
        .doesNotContain(Minio.ACCESS_KEY, Minio.SECRET_KEY);
    assertThat(OpenIndexes.count(index)).isZero();
  }

  @Test
  void tasksShareOneReaderAndGroupsOfShardsCloseWithTheirTasks() {
    OpenIndexes.closeIdle(pages);
    join(queries.repartition(4), false).run().collect();
    assertThat(OpenIndexes.count(pages)).isOne();
    join(queries, true).run().collect();
    assertThat(OpenIndexes.count(pages)).isOne();
    OpenIndexes.closeIdle(pages);
    assertThat(OpenIndexes.count(pages)).isZero();
  }

  @Test
  void aBackendThatProbesFewShardsFindsTheSameByShard() {
    String index = folder.resolve("sqlite").toString();
    writer(index)
        .backend("sqlite-vec")
        .sharding(Sharding.cluster(6))
        .write(Points.range(spark, 0, 1500));

    for (int k : new int[] {5, 1400}) {
      Dataset<Row> some = queries.limit(k == 5 ? 50 : 2);
      assertThat(matchIds(join(some, true).index(index).k(k).run()))
          .isEqualTo(matchIds(join(some, false).index(index).k(k).run()));
    }
  }

  @Test
  void sqlCallsIt() {
    queries.createOrReplaceTempView("queries");
    String call =
        """
        WITH q AS (SELECT * FROM queries)
        SELECT m.* FROM nearest_join(TABLE(q), '%s', 'embedding', k => 2 + 2, exact => true,
            exclude_self => 'id', filter => "lang != 'de'", payload => array('title'),
            max_distance => 0.8) m
        """
            .formatted(pages);
    Map<Long, List<Long>> truth = truth(4, (query, row) -> !query.equals(row) && row % 3 != 1);

    assertThat(matchIds(spark.sql(call))).isEqualTo(truth);
    spark.conf().set(JoinSettings.MAX_INDEX_BYTES, "100k");
    assertThat(matchIds(spark.sql(call))).isEqualTo(truth);
    assertThatThrownBy(() -> spark.sql(call.replace("exact =>", "exactly =>")))
        .hasMessageContaining("'exactly'");
    assertThatThrownBy(() -> spark.sql(call.replace("2 + 2", "2.5")))
        .hasMessageContaining("'k' must be a constant int");
    assertThatThrownBy(() -> spark.sql(call.replace("TABLE(q)", "'q'")))
        .hasMessageContaining("TABLE(");
  }
}
