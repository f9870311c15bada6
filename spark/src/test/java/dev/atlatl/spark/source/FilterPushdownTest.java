package dev.atlatl.spark.source;

import static dev.atlatl.spark.source.Tables.load;
import static org.assertj.core.api.Assertions.assertThat;

import dev.atlatl.spark.TestSpark;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each filter must keep the same rows of a Lance table as of the same rows in memory. */
class FilterPushdownTest {
  private static Dataset<Row> memory;
  private static Dataset<Row> table;

  @BeforeAll
  static void write(@TempDir Path folder) {
    SparkSession spark = TestSpark.session();
    spark.conf().set("spark.sql.session.timeZone", "America/Los_Angeles");
    spark.conf().set("spark.sql.codegen.wholeStage", false);
    double negativeNan = Double.longBitsToDouble(0xfff8000000000000L);
    List<Double> doubles = List.of(negativeNan, Double.NaN, -0.0, 0.0, 0.1, 1e300, -2.5, 1e-9);
    Dataset<Row> rows =
        spark
            .createDataset(doubles, Encoders.DOUBLE())
            .coalesce(1)
            .selectExpr("value as d", "int(monotonically_increasing_id()) as id")
            .union(spark.sql("select null, 8"))
            .selectExpr(
                "id",
                "d",
                "float(d) as f",
                "if(id = 8, null, tinyint(id - 4)) as `My Number`",
                "nullif(id, 8) % 2 = 0 as `select`",
                "get(array(\"it's\", 'a\"b', 'a\\\\b', '', 'A', 'a', '😀', 'a%b==c'), id) as Text",
                "date_add(date'1999-12-28', nullif(id, 8)) as day",
                "timestamp'2021-03-14 00:00:00.000001' + make_dt_interval(0, nullif(id, 8)) as at",
                "timestamp_ntz'2021-03-14 00:00:00' + make_dt_interval(0, nullif(id, 8)) as wall",
                "cast(id / 4 as decimal(5, 2)) as price",
                "if(id = 8, null, named_struct('x', id)) as nested");
    memory = spark.createDataFrame(rows.collectAsList(), rows.schema());
    Tables.writer(memory.coalesce(1)).save(folder.toString());
    table = load(spark, folder.toString());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "text = \"it's\"",
        "TEXT = 'a\"b'",
        "text = 'a\\\\b'",
        "text = 'a%b==c'",
        "text = ''",
        "text = \"x' OR '1' = '1\"",
        "text > 'a'",
        "text < 'é'",
        "text in ('A', '日本')",
        "text not in ('A', 'a')",
        "text like 'a%'",
        "not text like 'it%'",
        "text is null",
        "`my number` >= -1",
        "`My Number` != 0 or `select` is null",
        "not (`My Number` < 2 and text > 'A')",
        "`select`",
        "d > 0.05",
        "d <= 0.1",
        "d != 0.1",
        "not (d < 1e300)",
        "d = 1e-9 or d = -2.5",
        "f = 0.1f",
        "f >= -2.5f",
        "day >= '2000-01-01'",
        "day in (date'1999-12-28', date'2000-01-02')",
        "at = '2021-03-14 03:00:00.000001'",
        "at > timestamp'2021-03-14 11:00:00Z'",
        "wall <= timestamp_ntz'2021-03-14 02:00:00'"
      })
  void pushes(String filter) {
    assertThat(ids(table, filter)).isEqualTo(ids(memory, filter));
    assertThat(plan(filter)).doesNotContain("PushedFilters: []");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "text = '😀'",
        "d = 0",
        "d >= 0",
        "d = double('NaN')",
        "f < float('inf')",
        "text not in ('A', null)",
        "text like 'a\\\\%%'",
        "text collate utf8_lcase = 'a'",
        "at < timestamp'9999-01-01 00:00:00'",
        "price > 0.5",
        "nested.x is null"
      })
  void keepsInSpark(String filter) {
    assertThat(ids(table, filter)).isEqualTo(ids(memory, filter));
    assertThat(plan(filter)).doesNotContainPattern("PushedFilters: \\[\\w");
  }

  private static List<Row> ids(Dataset<Row> rows, String filter) {
    return rows.where(filter).select("id").collectAsList();
  }

  private static String plan(String filter) {
    return table.where(filter).queryExecution().executedPlan().toString();
  }
}
