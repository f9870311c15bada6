package dev.atlatl.spark.advisor;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.atlatl.spark.TestSpark;
import dev.atlatl.spark.advisor.rules.Finding;
import dev.atlatl.spark.advisor.rules.Kind;
import dev.atlatl.spark.advisor.rules.Thresholds;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/**
 * For each finding: a job that has it, before and after it runs; its fix, with the same rows and
 * less work; and a near twin without it. Those that need little memory are in SmallSparkTest.
 */
class FindingsTest {
  private final SparkSession spark = TestSpark.session();
  private final Dataset<Row> pages = TestTables.pages(spark);
  private final Dataset<Row> orders = TestTables.orders(spark);
  private final Dataset<Row> payments = TestTables.payments(spark);
  private final Dataset<Row> sites = TestTables.sites(spark);

  FindingsTest() {
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
  }

  /** Runs a job that has this finding, and checks that the advisor sees it coming. */
  private static Run foreseen(Kind kind, Dataset<Row> job) {
    Finding before = Run.only(kind, Advisor.analyze(job));
    Run run = Run.of(job);
    assertThat((double) before.bytes() / run.finding(kind).bytes()).isBetween(0.5, 2.0);
    return run;
  }

  private static void twinLacks(Kind kind, Dataset<Row> twin) {
    Run.assertNone(kind, Advisor.analyze(twin));
    Run.of(twin).lacks(kind);
  }

  @Test
  void heavyColumnThatLateFetchWouldSave() {
    Run slow = foreseen(Kind.HEAVY_COLUMN, pages.orderBy("score"));
    String path = TestTables.FOLDER.resolve("pages.lance").toString();
    pages.write().format("lance").save(path);
    Dataset<Row> sorted = spark.read().format("lance").load(path).orderBy("score");

    assertThat(slow.finding(Kind.HEAVY_COLUMN).message())
        .contains("parquet pages and not from Lance");
    spark.conf().set("spark.atlatl.lateFetch", "off");
    Finding off = Run.of(sorted).finding(Kind.HEAVY_COLUMN);
    assertThat(off.message()).startsWith("\"html\" fills").contains("turned off");
    Run.applySettings(off, spark);
    Finding declined = Run.only(Kind.HEAVY_COLUMN, Advisor.analyze(sorted));
    assertThat(declined.message()).contains("not expected to be faster");
    Run.applySettings(declined, spark);
    Run fixed = Run.of(sorted);
    slow.isFixedBy(fixed, Kind.HEAVY_COLUMN, Run::shuffleBytes, 0.05);
    assertThat(fixed.advice().findings()).isEmpty();
    assertThat(fixed.advice().html()).contains("late fetch");
    assertThat(Advisor.analyze(sorted).text()).contains("no findings").doesNotContain("failed");
    twinLacks(Kind.HEAVY_COLUMN, pages.orderBy("html"));
  }

  @Test
  void heavyColumnThatIsComputedBeforeTheShuffle() {
    Dataset<Row> light = pages.select("id", "score");
    Column html = expr(TestTables.text(16));
    Run slow = foreseen(Kind.HEAVY_COLUMN, light.withColumn("html", html).orderBy("score"));

    assertThat(slow.finding(Kind.HEAVY_COLUMN).message()).contains("\"html\"", "computed column");
    Run fixed = Run.of(light.orderBy("score").withColumn("html", html));
    slow.isFixedBy(fixed, Kind.HEAVY_COLUMN, Run::shuffleBytes, 0.05);
    twinLacks(Kind.HEAVY_COLUMN, light.withColumn("html", html).orderBy("html"));
  }

  @Test
  void heavyColumnIsNamedThroughDropDuplicates() {
    Run slow = foreseen(Kind.HEAVY_COLUMN, pages.dropDuplicates("score"));

    assertThat(slow.finding(Kind.HEAVY_COLUMN).message()).startsWith("\"html\" fills about 9");
  }

  @Test
  void columnOfWhichLittleIsNeeded() {
    Dataset<Row> sorted = pages.repartition(3, col("site")).sortWithinPartitions("score");
    Run slow = foreseen(Kind.NARROW_COLUMNS, sorted.selectExpr("id", "length(html) + 1"));

    assertThat(slow.finding(Kind.NARROW_COLUMNS).fix())
        .startsWith("pages.withColumn(\"value\", expr(\"length(html)\")).drop(\"html\")");
    slow.lacks(Kind.HEAVY_COLUMN);
    Dataset<Row> narrow = pages.withColumn("value", expr("length(html)")).drop("html");
    Run fixed =
        Run.of(
            narrow
                .repartition(3, col("site"))
                .sortWithinPartitions("score")
                .selectExpr("id", "value + 1"));
    slow.isFixedBy(fixed, Kind.NARROW_COLUMNS, Run::shuffleBytes, 0.05);
    twinLacks(Kind.NARROW_COLUMNS, sorted.selectExpr("id", "length(html)", "upper(html)"));
  }

  @Test
  void columnThatIsCachedAndNeverRead() {
    Dataset<Row> wide = pages.orderBy("score").cache();
    Run slow = Run.of(wide.select("id"), wide.select("title"));

    assertThat(slow.finding(Kind.NARROW_COLUMNS).fix()).startsWith("pages.drop(\"html\")");
    Dataset<Row> narrow = pages.drop("html").orderBy("score").cache();
    Run fixed = Run.of(narrow.select("id"), narrow.select("title"));
    slow.isFixedBy(fixed, Kind.NARROW_COLUMNS, Run::shuffleBytes, 0.1);
    Run.of(wide.cache().select("id"), wide.select("html")).lacks(Kind.NARROW_COLUMNS);
  }

  @Test
  void filterThatSparkCannotMove() {
    UDF1<Long, Boolean> isRare = amount -> amount % 20 == 0;
    Column rare = udf(isRare, DataTypes.BooleanType).asNondeterministic().apply(col("amount"));
    Run slow = foreseen(Kind.NARROW_ROWS, orders.repartition(3, col("site")).filter(rare));

    assertThat(slow.finding(Kind.NARROW_ROWS).message()).contains("drops 95% of the rows");
    Run fixed = Run.of(orders.filter(rare).repartition(3, col("site")));
    slow.isFixedBy(fixed, Kind.NARROW_ROWS, Run::shuffleBytes, 0.1);
    // Before the window, this filter would change the ranks.
    Column rank = expr("rank() OVER (PARTITION BY site ORDER BY amount)");
    twinLacks(Kind.NARROW_ROWS, orders.withColumn("rank", rank).filter(rare));
  }

  @Test
  void joinThatKeepsFewRows() {
    spark.conf().set(Thresholds.MAX_BROADCAST_BYTES, "4m");
    Dataset<Row> other = pages.where("site < 12").select("id", "html");
    Run slow = foreseen(Kind.SELECTIVE_JOIN, orders.join(other, "id"));

    assertThat(slow.finding(Kind.SELECTIVE_JOIN).fix())
        .isEqualTo(
            "orders = orders.join(pages.select(\"id\").hint(\"broadcast\"), [\"id\"], \"left_semi\")");
    Dataset<Row> matching = orders.join(other.select("id").hint("broadcast"), "id", "left_semi");
    slow.isFixedBy(Run.of(matching.join(other, "id")), Kind.SELECTIVE_JOIN, Run::shuffleBytes, 0.4);
    twinLacks(Kind.SELECTIVE_JOIN, orders.join(other, "id", "left"));
  }

  @Test
  void smallJoinSide() {
    Run slow = foreseen(Kind.BROADCAST_JOIN, orders.join(sites, "site", "left"));

    assertThat(slow.finding(Kind.BROADCAST_JOIN).fix())
        .isEqualTo("orders.join(sites.hint(\"broadcast\"), [\"site\"], \"left_outer\")");
    Run fixed = Run.of(orders.join(sites.hint("broadcast"), "site", "left_outer"));
    slow.isFixedBy(fixed, Kind.BROADCAST_JOIN, Run::shuffleBytes, 0.01);
    twinLacks(Kind.BROADCAST_JOIN, orders.join(sites, "site", "right"));
    twinLacks(Kind.BROADCAST_JOIN, orders.join(payments, "id"));
  }

  @Test
  void broadcastOfTheLargerSide() {
    Run slow = Run.of(broadcast(orders).join(sites, "site").groupBy("name").agg(sum("amount")));

    assertThat(slow.finding(Kind.LARGE_BROADCAST).fix()).contains("sites.hint(\"broadcast\")");
    Run fixed =
        Run.of(orders.join(sites.hint("broadcast"), "site").groupBy("name").agg(sum("amount")));
    slow.isFixedBy(fixed, Kind.LARGE_BROADCAST, Run::bytesSentToDriver, 0.2);
  }

  @Test
  void dataFrameComputedByThreeActions() {
    Dataset<Row> totals = orders.groupBy("code").agg(sum("amount").as("total"));
    Dataset<?>[] actions = {
      totals.groupBy().count(), totals.where("total < 1000000"), totals.where("code < '01'")
    };
    Run slow = Run.of(actions);

    assertThat(slow.finding(Kind.MISSING_CACHE).message())
        .contains("groupBy on code over orders is computed 3 times, by 3 actions");
    totals.cache();
    slow.isFixedBy(Run.of(actions), Kind.MISSING_CACHE, Run::shuffleBytes, 0.6);
    Dataset<Row> ofOthers =
        orders.where("site < 40").groupBy("code").agg(sum("amount").as("total"));
    Run.of(actions[1], ofOthers.where("total < 1000000")).lacks(Kind.MISSING_CACHE);
  }

  @Test
  void aPreviewOrASecondCheapJoinNeedsNoCache() {
    Dataset<Row> named = orders.join(broadcast(sites), "site");

    Run.of(named.limit(20), named.agg(sum("id")), named.agg(sum("amount")))
        .lacks(Kind.MISSING_CACHE);
  }

  @Test
  void dataFrameComputedByTwoBranches() {
    Dataset<Row> totals = orders.groupBy("code").agg(sum("amount").as("total"));
    Dataset<Row> branches =
        totals.select("code").union(totals.where("total < 1000000").select("code"));
    Run slow = foreseen(Kind.MISSING_CACHE, branches);

    assertThat(slow.finding(Kind.MISSING_CACHE).message()).contains("branches of one query");
    totals.cache();
    slow.isFixedBy(Run.of(branches), Kind.MISSING_CACHE, Run::shuffleBytes, 0.7);
    // Spark itself shares the shuffle of two equal branches.
    twinLacks(
        Kind.MISSING_CACHE,
        totals.where("total < 1000000").union(totals.where("total > 999000000")));
  }

  @Test
  void cacheUsedOnce() {
    Dataset<Row> bySite = pages.groupBy("site").count();
    pages.cache();
    Run slow = Run.of(bySite);

    slow.isFixedBy(Run.of(bySite), Kind.UNUSED_CACHE, Run::cachedBytes, 0.01);
    pages.cache();
    Run.of(bySite, pages.select("title")).lacks(Kind.UNUSED_CACHE);
  }

  @Test
  void skewedJoin() {
    spark.conf().set("spark.sql.adaptive.coalescePartitions.minPartitionSize", "64k");
    Dataset<Row> job =
        orders.join(payments.where("id % 10 = 0").selectExpr("id AS customer"), "customer");
    Finding before = Run.only(Kind.SKEW, Advisor.analyze(job));
    Run slow = Run.of(job);

    assertThat(before.message()).contains("commonest key is customer = 0");
    assertThat(slow.finding(Kind.SKEW).message())
        .containsPattern("Partition \\d of stage \\d+ reads .* for the join on customer");
    twinLacks(Kind.SKEW, orders.join(payments.select("id"), "id"));
    Run.applySettings(slow.finding(Kind.SKEW), spark);
    slow.isFixedBy(Run.of(job), Kind.SKEW, Run::largestTaskRows, 0.7);
  }

  @Test
  void repartitionThatTheNextShuffleUndoes() {
    Run slow = foreseen(Kind.NEEDLESS_REPARTITION, orders.repartition(6).join(payments, "id"));

    Run fixed = Run.of(orders.join(payments, "id"));
    slow.isFixedBy(fixed, Kind.NEEDLESS_REPARTITION, Run::shuffleBytes, 0.7);
    twinLacks(Kind.NEEDLESS_REPARTITION, orders.repartition(6, col("id")).join(payments, "id"));
  }

  @Test
  void repartitionThatKeepsAGroupByFromCombining() {
    Dataset<Row> job = orders.repartition(col("site")).groupBy("site").agg(sum("amount"));
    Run slow = foreseen(Kind.NEEDLESS_REPARTITION, job);

    Run fixed = Run.of(orders.groupBy("site").agg(sum("amount")));
    slow.isFixedBy(fixed, Kind.NEEDLESS_REPARTITION, Run::shuffleBytes, 0.01);
    twinLacks(
        Kind.NEEDLESS_REPARTITION, orders.repartition(col("id")).groupBy("id").agg(sum("amount")));
  }

  @Test
  void wellWrittenJobGetsNoFindings() {
    Dataset<Row> paid = orders.join(payments, "id").join(broadcast(sites), "site");
    Dataset<Row> totals = paid.groupBy("name", "receipt").agg(sum("amount").as("total"));
    Dataset<Row> ranked =
        totals.withColumn("rank", expr("rank() OVER (PARTITION BY name ORDER BY total)"));
    Advice before = Advisor.analyze(ranked);
    totals.cache();
    Run run = Run.of(ranked.where("rank < 4"), totals.orderBy("total"));

    assertThat(before.findings()).as(before.text()).isEmpty();
    assertThat(run.advice().findings()).as(run.advice().text()).isEmpty();
    assertThat(run.advice().shuffleBytes()).isEqualTo(run.shuffleBytes()).isGreaterThan(10 << 20);
    assertThat(
            run.advice().shuffles().stream()
                .filter(s -> !s.broadcast())
                .mapToLong(s -> s.bytes())
                .sum())
        .isEqualTo(run.shuffleBytes());
  }
}
