package dev.atlatl.spark.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rewrite of Spark's own join. An index of so few rows is exact, so the rows must be equal. */
class ApproxNearestTest {
  private static final String NODE = "IndexedNearest";
  private static final String L2 = "DISTANCE vector_l2_distance(q.embedding, p.embedding)";

  /** The join deletes its own files, perhaps at the same time. */
  @TempDir(cleanup = CleanupMode.NEVER)
  Path folder;

  private final SparkSession spark = Points.session();

  @BeforeEach
  void tables() {
    folder.toFile().deleteOnExit();
    spark.conf().set(JoinSettings.TEMP_DIR, folder.toString());
    spark.conf().set(JoinSettings.REWRITE, "always");
    Float[] withNull = new Float[Points.DIM];
    List<Row> queries = Points.rows(1000, 1020);
    List<Row> pages = Points.rows(0, 300);
    queries.addAll(List.of(queries.get(0), Points.row(-1, null), Points.row(-2, withNull)));
    pages.addAll(List.of(Points.row(-1, null), Points.row(-2, withNull)));
    pages.add(Points.row(-3, new float[Points.DIM]));
    Points.of(spark, queries).createOrReplaceTempView("queries");
    Points.of(spark, pages)
        .selectExpr("*", "parse_json('{\"n\":' || id || '}') AS meta", "interval 3 days AS age")
        .createOrReplaceTempView("pages");
  }

  private static String sql(String join, String ranking) {
    return "SELECT q.id, q.title, p.* FROM queries q %s pages p APPROX NEAREST 3 BY %s"
        .formatted(join, ranking);
  }

  private static List<String> rows(Dataset<Row> result) {
    return result.collectAsList().stream().map(Row::toString).sorted().toList();
  }

  private void assertSameAsSpark(String sql) {
    Dataset<Row> ours = spark.sql(sql);
    assertThat(Points.plan(ours)).contains(NODE);
    assertThat(rows(ours)).isEqualTo(rows(spark.sql(sql.replace("APPROX", "EXACT"))));
  }

  private boolean built() {
    return folder.toFile().list().length > 0;
  }

  @Test
  void givesSparksRowsForEachMetric() {
    assertSameAsSpark(sql("JOIN", L2));
    assertThat(built()).isTrue();
    assertSameAsSpark(
        sql("LEFT JOIN", "SIMILARITY vector_cosine_similarity(p.embedding, q.embedding)"));
    spark.conf().set("spark.sql.adaptive.enabled", false);
    assertSameAsSpark(
        sql("LEFT JOIN", "DISTANCE -vector_inner_product(q.embedding, reverse(p.embedding))"));
  }

  @Test
  void worksInsideALargerPlan() {
    assertSameAsSpark(
        """
        WITH shuffled AS (SELECT /*+ REPARTITION(3) */ * FROM pages)
        SELECT lang, count(*) FROM pages WHERE id IN (
          SELECT b.id FROM shuffled a JOIN shuffled b
          APPROX NEAREST 2 BY DISTANCE 1 - vector_cosine_similarity(a.embedding, b.embedding)
          WHERE a.id <> b.id)
        GROUP BY lang
        """);
  }

  @Test
  void anOuterJoinWithNoRowsKeepsTheQueries() {
    assertSameAsSpark(
        sql("LEFT JOIN", L2).replace("pages p", "(SELECT * FROM pages WHERE id < -99) p"));
  }

  @Test
  void vectorsThatNoIndexHoldsGetSparksAnswer() {
    float[] nan = Points.vector(1);
    nan[0] = Float.NaN;
    Points.of(spark, List.of(Points.row(1, nan))).createOrReplaceTempView("odd");
    String withNan = "(SELECT id, embedding, lang, title FROM pages UNION ALL TABLE odd) p";

    assertSameAsSpark(sql("JOIN", L2).replace("pages p", withNan));
    assertThat(spark.sql(sql("JOIN", L2).replace("queries q", "odd q")).count()).isEqualTo(3);
    assertThatThrownBy(
            () -> spark.sql(sql("JOIN", L2.replace("q.embedding", "array(float(q.id))"))).count())
        .hasMessageContaining("1 dimensions, expected 16");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "EXACT NEAREST 3 BY " + L2,
        "APPROX NEAREST 3 BY SIMILARITY vector_l2_distance(q.embedding, p.embedding)",
        "APPROX NEAREST 3 BY DISTANCE vector_inner_product(q.embedding, p.embedding)",
        "APPROX NEAREST 3 BY " + L2 + " + p.id",
        "APPROX NEAREST 3 BY DISTANCE int(vector_l2_distance(q.embedding, p.embedding))",
        "APPROX NEAREST 3 BY DISTANCE vector_l2_distance(p.embedding, p.embedding)",
        "APPROX NEAREST 3 BY DISTANCE vector_l2_distance(shuffle(q.embedding), p.embedding)",
        "APPROX NEAREST 3 BY DISTANCE abs(q.id - p.id)"
      })
  void leavesOtherJoinsAlone(String clause) {
    assertThat(Points.plan(spark.sql("SELECT * FROM queries q JOIN pages p " + clause)))
        .doesNotContain(NODE);
  }

  @Test
  void buildsAnIndexOnlyWhereItPays() {
    spark.conf().set(JoinSettings.REWRITE, "off");
    assertThat(Points.plan(spark.sql(sql("JOIN", L2)))).doesNotContain(NODE);
    spark.conf().unset(JoinSettings.REWRITE);
    assertThat(Points.plan(spark.sql(sql("JOIN", L2)))).doesNotContain(NODE);

    Points.range(spark, 0, 4000).createOrReplaceTempView("pages");
    String selfJoin =
        "SELECT q.id, p.id AS match FROM (SELECT * FROM pages WHERE id < %d) q JOIN pages p"
            + " APPROX NEAREST 1 BY "
            + L2;
    assertSameAsSpark(selfJoin.formatted(5));
    Dataset<Row> large = spark.sql(selfJoin.formatted(3000));
    assertThat(Points.plan(large)).contains(NODE);
    assertThat(built()).isFalse();
    assertThat(large.collectAsList())
        .filteredOn(row -> row.get(0).equals(row.get(1)))
        .hasSize(3000);
    assertThat(built()).isTrue();
  }
}
