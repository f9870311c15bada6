package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.source.Tables.json;
import static dev.atlatl.spark.source.Tables.load;
import static dev.atlatl.spark.source.Tables.pages;
import static dev.atlatl.spark.source.Tables.writer;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.spark.TestSpark;
import dev.atlatl.spark.source.Tables;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LanceTableTest {
  private final SparkSession spark = TestSpark.session();
  @TempDir Path folder;

  private String write(String name, boolean stable) {
    String uri = folder + "/" + name;
    writer(pages(spark, 0, 1000, 100))
        .option("stableRowIds", stable)
        .option("maxRowsPerFile", 300)
        .save(uri);
    return uri;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void fetchesTheRightRowsAfterChangesAndKeepsOtherColumns(boolean stable) {
    String uri = write("pages", stable);
    Tables.change(uri, table -> table.delete("id % 3 = 0"));
    Tables.update(uri, pages(spark, 100, 200, 50));
    Tables.change(uri, org.lance.Dataset::compact);
    Tables.change(uri, table -> table.delete("id % 7 = 0"));
    LanceTable table = LanceTable.open(spark, uri).batchRows(100);
    Dataset<Row> picked =
        table.read("id", "site").where("site < 4").crossJoin(spark.range(2).toDF("copy"));

    Dataset<Row> full = table.fetch(picked.repartition(3), "HTML", "score");

    Dataset<Row> expected =
        load(spark, uri).where("site < 4").crossJoin(spark.range(2).toDF("copy"));
    assertThat(json(full.select("id", "site", "score", "html", "copy").orderBy("id", "copy")))
        .isEqualTo(json(expected.orderBy("id", "copy")));
    assertThat(full.select(stable ? "_rowaddr" : "_rowid").as(Encoders.LONG()).collectAsList())
        .isSorted();
  }

  @Test
  void givesNullsForANullIdAndSurvivesASelfJoin() {
    LanceTable table = LanceTable.open(spark, write("pages", false));
    Dataset<Row> full =
        table.fetch(spark.range(998, 1002).join(table.read("id"), "id", "left"), "html");

    assertThat(full.where("html is null").count()).isEqualTo(2);
    assertThat(
            full.as("a")
                .join(full.as("b"), expr("a.id = b.id + 1"))
                .where("a.html > b.html")
                .count())
        .isEqualTo(1);
  }

  @Test
  void followsIdsThroughRenamesAggregatesAndFiles() {
    LanceTable table = LanceTable.open(spark, write("pages", false));
    Dataset<Row> best =
        table.read("site", "id").groupBy("site").agg(expr("max_by(_rowid, id) as best"));
    table.read("id").where("id < 5").write().parquet(folder + "/ids");

    assertThat(table.idColumn("best").fetch(best, "id").where("id > 992").count()).isEqualTo(7);
    assertThat(table.fetch(spark.read().parquet(folder + "/ids"), "html").count()).isEqualTo(5);
  }

  @Test
  void refusesIdsOfAnotherTableOrVersion() {
    String uri = write("pages", false);
    LanceTable before = LanceTable.open(spark, uri);
    LanceTable other = LanceTable.open(spark, write("other", false));
    writer(pages(spark, 5000, 6000, 100)).mode("overwrite").save(uri);
    LanceTable table = LanceTable.open(spark, uri).trustIds();

    assertThatThrownBy(() -> table.fetch(other.read("id"), "html"))
        .hasMessageContaining("other version=1");
    assertThatThrownBy(() -> table.fetch(before.read("id"), "html"))
        .hasMessageContaining("pages version=1");
    assertThatThrownBy(() -> table.fetch(table.read("id").union(other.read("id")), "html"))
        .hasMessageContaining("other version=1");
    table.read("id").createOrReplaceTempView("mine");
    other.read("id").createOrReplaceTempView("theirs");
    String union = "with u as (select * from mine union all select * from %s) select * from u";
    assertThatThrownBy(() -> table.fetch(spark.sql(union.formatted("theirs")), "html"))
        .hasMessageContaining("other version=1");
    assertThat(table.fetch(spark.sql(union.formatted("mine")), "html").count()).isEqualTo(2000);
    assertThatThrownBy(
            () -> before.fetch(before.read("id").withColumn("_rowid", expr("_rowid + 1")), "html"))
        .hasMessageContaining("unknown source");
    assertThat(LanceTable.open(spark, uri, 1).fetch(before.read("id"), "html").count())
        .isEqualTo(1000);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void refusesTrustedIdsThatNameNoRow(boolean stable) {
    String uri = write("pages", stable);
    Tables.change(uri, table -> table.delete("id = 5 OR id >= 900"));
    LanceTable table = LanceTable.open(spark, uri).trustIds().partitions(1);

    assertThat(table.fetch(spark.sql("select 4L as _rowid"), "id").head().getLong(1)).isEqualTo(4);
    for (long id : new long[] {5, 950, -1, 3L << 32, 99L << 32}) {
      for (String ids : List.of("array(" + id + "L)", "array(4L, " + id + "L)")) {
        Dataset<Row> rows = spark.sql("select explode(" + ids + ") as _rowid");
        assertThatThrownBy(() -> table.fetch(rows, "html").collectAsList())
            .hasMessageContaining("row id " + id + " names no row");
      }
    }
  }

  @Test
  void spreadsAHotFragmentOverTasks() {
    LanceTable table = LanceTable.open(spark, write("pages", false)).partitions(4);

    Dataset<Row> full = table.fetch(table.read("id").where("id < 300 or id % 25 = 0"), "html");

    assertThat(Plans.taskRows(full)).hasSize(4).allMatch(rows -> rows > 50 && rows < 120);
  }

  @Test
  void explainsWrongCalls() {
    LanceTable table = LanceTable.open(spark, write("pages", false));

    assertThatThrownBy(() -> table.fetch(table.read("id"), "htm"))
        .hasMessageContaining("no column htm");
    assertThatThrownBy(() -> table.fetch(table.read("id"), "id"))
        .hasMessageContaining("column id already");
    assertThatThrownBy(() -> table.fetch(table.read("id").drop("_rowid"), "html"))
        .hasMessageContaining("idColumn()");
    assertThatThrownBy(() -> table.batchRows(0)).isInstanceOf(ConfigValidationException.class);
  }
}
