package dev.atlatl.spark.advisor;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.atlatl.AtlatlException;
import dev.atlatl.spark.TestSpark;
import dev.atlatl.spark.advisor.cost.ColumnShare;
import dev.atlatl.spark.advisor.cost.Shuffle;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.LongAccumulator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EstimatesTest {
  private final SparkSession spark = TestSpark.session();
  private final Dataset<Row> orders = TestTables.orders(spark);

  private Dataset<Row> mixed() {
    return TestTables.table(
        spark,
        "mixed",
        () ->
            spark
                .range(0, 16_000, 1, 3)
                .selectExpr(
                    "xxhash64(id) AS key",
                    TestTables.text(3) + " AS random",
                    "repeat(md5(string(id)), 40) AS compressible",
                    "transform(sequence(1, 64), i -> float(hash(id, i) / 1e9)) AS embedding",
                    "if(id % 25 = 0, " + TestTables.text(20) + ", NULL) AS rare",
                    "named_struct('a', xxhash64(id, 1), 'b', md5(string(-id))) AS nested",
                    "rand(1) AS number"));
  }

  private static void assertShares(
      Dataset<Row> table, UnaryOperator<Dataset<Row>> job, String... names) {
    Shuffle estimate = Advisor.analyze(job.apply(table)).shuffles().get(0);
    double bytes = Run.of(job.apply(table)).advice().shuffles().get(0).bytes();
    assertThat((double) estimate.bytes()).isCloseTo(bytes, withinPercentage(20));
    for (String name : names) {
      double without = Run.of(job.apply(table.drop(name))).advice().shuffles().get(0).bytes();
      assertThat(share(estimate, name))
          .as(name)
          .isCloseTo(1 - without / bytes, withinPercentage(20));
    }
  }

  private static double share(Shuffle shuffle, String name) {
    return shuffle.columns().stream()
        .filter(c -> c.name().equals(name))
        .findFirst()
        .orElseThrow()
        .share();
  }

  @Test
  void sharesMatchWhatDroppingEachColumnSaves() {
    assertShares(
        mixed(),
        table -> table.orderBy("key"),
        "random",
        "compressible",
        "embedding",
        "rare",
        "nested",
        "number");
  }

  @Test
  void sharesHoldAfterAFilterAndAJoin() {
    Dataset<Row> sites = TestTables.sites(spark);
    assertShares(
        orders,
        table -> table.where("id % 3 > 0").join(sites, "site").repartition(col("name")),
        "code",
        "amount");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void manyKindsOfPlanAreEstimatedAndRead(boolean adaptive) {
    spark.conf().set("spark.sql.adaptive.enabled", adaptive);
    orders.createOrReplaceTempView("orders");
    TestTables.payments(spark).createOrReplaceTempView("payments");
    TestTables.sites(spark).createOrReplaceTempView("sites");
    List<String> queries =
        List.of(
            "SELECT site, count(DISTINCT code), avg(amount) FROM orders GROUP BY site",
            "SELECT site, size(collect_list(code)) FROM orders GROUP BY site",
            "SELECT name, max(code) FROM orders JOIN sites USING (site) GROUP BY ROLLUP(name)",
            "SELECT /*+ MERGE(p) */ max(concat(code, receipt)) FROM orders LEFT JOIN payments p USING (id)",
            "SELECT id, x FROM orders LATERAL VIEW explode(array(site, amount)) AS x WHERE id < 30000 ORDER BY x",
            "SELECT code FROM orders WHERE amount > (SELECT min(site) FROM sites) AND id < 20000"
                + " UNION SELECT receipt FROM payments WHERE id < 20000");
    for (String sql : adaptive ? queries : queries.subList(2, 6)) {
      Advice before = Advisor.analyze(spark.sql(sql));
      Advice after = Run.of(spark.sql(sql)).advice();

      String both = sql + "\n" + before + after;

      assertThat(before.text()).as(both).doesNotContain("failed on the sample");
      assertThat(before.shuffles()).as(both).hasSameSizeAs(after.shuffles());
      assertThat((double) before.shuffleBytes() / after.shuffleBytes())
          .as(both)
          .isBetween(0.5, 2.0);
      assertThat(after.html()).contains("<svg");
    }
  }

  @Test
  void wideTablesAndOddNamesKeepAllTheirColumns() {
    String[] names =
        Stream.concat(
                IntStream.range(0, 30).mapToObj(i -> "c" + i),
                Stream.of("a, b", "price (net", "x AS y", "größe#1 [cm]"))
            .toArray(String[]::new);
    String[] values =
        IntStream.range(0, names.length)
            .mapToObj(
                i -> "%s AS `%s`".formatted(i == 31 ? TestTables.text(2) : "id + " + i, names[i]))
            .toArray(String[]::new);
    Dataset<Row> job = spark.range(500).selectExpr(values).repartition(3);

    for (Advice advice : List.of(Advisor.analyze(job), Run.of(job).advice())) {
      Shuffle shuffle = advice.shuffles().get(0);
      assertThat(shuffle.columns()).extracting(ColumnShare::name).containsExactly(names);
      assertThat(shuffle.largestColumns().get(0).name()).isEqualTo("price (net");
    }
  }

  @Test
  void aRunWithoutFootersReportsItsTextColumnsAsOne() {
    Dataset<Row> job =
        spark
            .range(2000)
            .selectExpr("id", "md5(string(id)) AS title", TestTables.text(8) + " AS html")
            .repartition(3);
    Advice advice = Run.of(job).advice();

    assertThat(advice.text()).contains("title + html 99%", "only the total is known");
    assertThat(Advisor.analyze(job).shuffles().get(0).columns()).noneMatch(ColumnShare::pooled);
  }

  @Test
  void analyzingRunsOnlyASample() {
    LongAccumulator calls = spark.sparkContext().longAccumulator();
    MapFunction<Row, String> counted =
        row -> {
          calls.add(1);
          return row.getString(4);
        };
    Dataset<Row> job = orders.map(counted, Encoders.STRING()).toDF().orderBy("value").cache();

    try (Recording recording = Advisor.record(spark)) {
      Advice advice = Advisor.analyze(job.withColumn("n", expr("length(value)")));

      assertThat(advice.shuffles().get(0).rows()).isEqualTo(120_000);
      assertThat(advice.shuffles().get(0).measured()).isFalse();
      assertThat(calls.value()).isBetween(1L, 10_000L);
      assertThat(recording.advice().shuffleBytes()).isZero();
      assertThat(spark.sparkContext().getRDDStorageInfo())
          .noneMatch(rdd -> rdd.name().contains("value"));
    } finally {
      job.unpersist();
    }
  }

  @Test
  void anInputTooLargeToReadIsSizedByItsStatistics() {
    Shuffle shuffle =
        Advisor.analyze(spark.range(0, 1L << 40, 1, 1).repartition(col("id"))).shuffles().get(0);

    assertThat(shuffle.rows()).isEqualTo(1L << 40);
  }

  @Test
  void emptyDataFramesGetEmptyAdvice() {
    for (Dataset<Row> job :
        List.of(spark.emptyDataFrame(), orders.where("id < 0").orderBy("code"))) {
      Advice advice = Advisor.analyze(job);

      assertThat(advice.findings()).isEmpty();
      assertThat(advice.text() + advice.json() + advice.html()).doesNotContain("NaN");
    }
  }

  @Test
  void streamsAreRefused() {
    assertThatThrownBy(() -> Advisor.analyze(spark.readStream().format("rate").load()))
        .isInstanceOf(AtlatlException.class)
        .hasMessageContaining("streaming");
  }
}
