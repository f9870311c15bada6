package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.fetch.Plans.fetched;
import static dev.atlatl.spark.source.Tables.json;
import static dev.atlatl.spark.source.Tables.load;
import static dev.atlatl.spark.source.Tables.pages;
import static dev.atlatl.spark.source.Tables.writer;
import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.spark.TestSpark;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LateFetchRuleTest {
  @TempDir static Path folder;
  private final SparkSession spark = TestSpark.session();

  @BeforeAll
  static void write() {
    SparkSession spark = TestSpark.session();
    writer(pages(spark, 0, 1000, 32_768)).option("maxRowsPerFile", 400).save(folder + "/large");
    writer(pages(spark, 0, 200_000, 256)).save(folder + "/small");
  }

  @BeforeEach
  void name() {
    load(spark, folder + "/large").createOrReplaceTempView("large");
    load(spark, folder + "/small").createOrReplaceTempView("small");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select /*+ repartition(3) */ * from large",
        "select * from large order by score",
        "select id, length(html) from large order by score limit 10",
        "select *, length(html) n from large order by n",
        "select /*+ merge(b) */ * from large a full join range(50) b using (id)",
        "select * from large where id in (select id * 20 from range(50))",
        "select * from (select *, rank() over (partition by site order by score) r from large) where r < 3",
        "select site, max_by(html, score) from large group by site",
        "select site, first(html) from large group by site",
        "select * from large where id % 100 = 0",
        "select * from small order by score limit 100",
        "select site, max_by(html, score) from small group by site"
      })
  void firesWhereItPays(String query) {
    assertThat(fetched(spark.sql(query))).containsExactly("html");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select * from large",
        "select * from large limit 5",
        "select * from large where site = 3",
        "select * from large order by html",
        "select site, first(html, true) from large group by site",
        "select length(html) from large order by 1",
        "select * from large cross join range(100000)",
        "select /*+ repartition(3) */ * from small",
        "select * from small order by score",
        "select * from small join (select int(id) site from range(7)) using (site)",
        "select id, first(html) from small group by id"
      })
  void staysOutWhereItDoesNot(String query) {
    assertThat(fetched(spark.sql(query))).isEmpty();
  }

  /**
   * A query's own _rowaddr is never null at the scan. Taken for that above, it would fetch row 0.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "range(995, 1005) left join large",
        "large right join range(995, 1005)",
        "range(995, 1005) full join large"
      })
  void givesNullsForTheMissingSideOfAnOuterJoin(String join) {
    spark.conf().set("spark.sql.adaptive.enabled", false); // It would repair the plan.
    load(spark, folder + "/large")
        .select("id", "html", "_rowaddr")
        .createOrReplaceTempView("large");
    spark.conf().set(Mode.KEY, "always");
    Dataset<Row> query =
        spark
            .sql("select id + 1 as next, html, _rowaddr from " + join + " using (id)")
            .join(spark.range(2000).toDF("next").hint("merge"), "next")
            .orderBy(col("next").desc());

    assertThat(fetched(query)).containsExactly("html");
    assertThat(query.collectAsList().subList(0, 6))
        .extracting(row -> row.isNullAt(1) ? "none" : row.getString(1).substring(0, 4))
        .containsExactly("none", "none", "none", "none", "none", "999:");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void expectsPlainValuesToBeCheaperToFetch(boolean compress) {
    String uri = folder + "/middling-" + compress;
    writer(pages(spark, 0, 8000, 4096)).option("compress", compress).save(uri);

    assertThat(fetched(load(spark, uri).repartition(3))).hasSize(compress ? 0 : 1);
  }

  @Test
  void crossesDropDuplicatesAndLimits() {
    assertThat(fetched(spark.table("large").dropDuplicates("site"))).containsExactly("html");

    spark.conf().set(Mode.KEY, "always");
    assertThat(fetched(spark.table("small").limit(5))).containsExactly("html");
    assertThat(spark.table("small").limit(5).collectAsList()).hasSize(5);
  }

  @Test
  void shufflesFarFewerBytesAndReportsTheFetch() {
    Dataset<Row> late = spark.table("large").repartition(3);
    List<SparkPlan> nodes = Plans.run(late);
    spark.conf().set(Mode.KEY, "off");
    long carried = Plans.metric(Plans.run(spark.table("large").repartition(3)), "dataSize");

    assertThat(Plans.metric(nodes, "dataSize")).isBetween(1L, carried / 500);
    assertThat(Plans.metric(nodes, "fetchedBytes")).isBetween(32_768_000L, 33_000_000L);
    assertThat(Plans.metric(nodes, "fetchTime")).isPositive();
    assertThat(late.queryExecution().explainString(ExplainMode.fromString("formatted")))
        .contains("LateFetch");
    assertThat(late.queryExecution().executedPlan().toString())
        .containsPattern("LateFetch \\[html#.* version=1");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void keepsEachRowInItsPartition(boolean afterJoin) {
    Supplier<List<String>> placed =
        () -> {
          Dataset<Row> rows = spark.table("large");
          Dataset<Row> joined = afterJoin ? rows.join(spark.range(100).hint("merge"), "id") : rows;
          Dataset<Row> query = joined.repartition(4, col("id"));
          assertThat(fetched(query))
              .hasSize(Mode.of(spark.sessionState().conf()) == Mode.OFF ? 0 : 1);
          return query
              .javaRDD()
              .map(row -> row.getLong(0))
              .glom()
              .map(ids -> ids.stream().sorted().toList().toString())
              .collect();
        };
    List<String> late = placed.get();
    spark.conf().set(Mode.KEY, "off");

    assertThat(late).hasSize(4).isEqualTo(placed.get());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select * from large order by score",
        "select /*+ merge(b) */ * from large a join range(1000) b using (id)"
      })
  void sizesTheFetchingStageByTheBytesToFetch(String query) {
    spark.conf().set("spark.sql.shuffle.partitions", 50);
    spark.conf().set("spark.sql.adaptive.advisoryPartitionSizeInBytes", "4m");

    assertThat(Plans.taskRows(spark.sql(query))).hasSize(8).allMatch(rows -> rows < 250);
  }

  @Test
  void doesNotPassAFetchedSideForASmallOne() {
    Dataset<Row> late = spark.table("large").repartition(3);

    assertThat(late.queryExecution().optimizedPlan().stats().sizeInBytes().toLong())
        .isGreaterThan(32_000_000);
  }

  @Test
  void worksWithCachingAndWriting() {
    Dataset<Row> top = spark.table("large").orderBy("score").limit(20);
    List<String> expected = json(pages(spark, 0, 1000, 32_768).orderBy("score").limit(20));
    top.cache();

    assertThat(json(top)).isEqualTo(expected);
    assertThat(top.select("*").queryExecution().executedPlan().toString())
        .contains("InMemoryRelation", "LateFetch");
    top.unpersist();
    top.write().partitionBy("site").parquet(folder + "/parquet");
    Dataset<Row> written =
        spark.read().parquet(folder + "/parquet").select("id", "site", "score", "html");
    assertThat(json(written.orderBy("score"))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "auto | select * from small order by score | not expected to be faster",
        "off | select * from large order by score | is off",
        "auto | select * from large order by html | Sort needs its values",
        "auto | select * from large union all select * from small order by id | across this Union"
      })
  void saysWhyItDidNotApply(String mode, String query, String reason) {
    spark.conf().set(Mode.KEY, mode);

    assertThat(LateFetchReasons.of(spark.sql(query).queryExecution()).get("html")).contains(reason);
  }

  @Test
  void refusesAnUnknownMode() {
    spark.conf().set(Mode.KEY, "true");

    assertThatThrownBy(() -> spark.table("large").count())
        .hasMessageContaining("auto, always or off");
  }
}
