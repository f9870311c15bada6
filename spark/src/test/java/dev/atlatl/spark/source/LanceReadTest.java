package dev.atlatl.spark.source;

import static dev.atlatl.spark.source.Tables.json;
import static dev.atlatl.spark.source.Tables.load;
import static dev.atlatl.spark.source.Tables.pages;
import static dev.atlatl.spark.source.Tables.writer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.spark.TestSpark;
import dev.atlatl.storage.Folders;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LanceReadTest {
  private final SparkSession spark = TestSpark.session();
  @TempDir Path folder;

  private String uri() {
    return folder.resolve("pages.lance").toString();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void splitsALargeFragmentAndReadsEachLiveRowOnce(boolean stable) {
    Dataset<Row> rows = pages(spark, 0, 3000, 4000).selectExpr("*", "id % 3 = 0 as flag");
    writer(rows).option("stableRowIds", stable).option("maxRowsPerFile", 2500).save(uri());
    Tables.change(uri(), table -> table.delete("id % 5 = 1 OR (id > 700 AND id < 1300)"));
    Dataset<Row> live = rows.where("NOT (id % 5 = 1 OR (id > 700 AND id < 1300))");
    spark.conf().set("spark.sql.files.maxPartitionBytes", "1m");

    Dataset<Row> table = load(spark, uri());

    assertThat(table.rdd().getNumPartitions()).isGreaterThan(5);
    assertThat(json(table)).isEqualTo(json(live));
    assertThat(json(table.where("site = 3"))).isEqualTo(json(live.where("site = 3")));
    assertThat(json(table.limit(500))).isEqualTo(json(live.limit(500)));
    assertThat(table.count()).isEqualTo(live.count());
    assertThat(table.where("site = 3").count()).isEqualTo(live.where("site = 3").count());
  }

  @Test
  void packsSmallFragmentsIntoFewTasks() {
    writer(pages(spark, 0, 100, 10)).option("maxRowsPerFile", 5).save(uri());

    assertThat(load(spark, uri()).rdd().getNumPartitions()).isLessThan(4);
    assertThat(load(spark, uri()).count()).isEqualTo(100);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void keepsTheOrderOfSmallFragmentsThatShareACall(boolean stable) {
    Dataset<Row> rows = pages(spark, 0, 100, 10).selectExpr("*", "id % 3 = 0 as flag");
    writer(rows).option("stableRowIds", stable).option("maxRowsPerFile", 7).save(uri());
    Tables.change(uri(), table -> table.delete("id % 5 = 1"));
    Dataset<Row> live = rows.where("id % 5 != 1");

    assertThat(json(load(spark, uri()))).isEqualTo(json(live));
    assertThat(json(load(spark, uri()).where("site < 3"))).isEqualTo(json(live.where("site < 3")));
  }

  @Test
  void pushesColumnsAndLimitsAndReportsRealSizes() {
    writer(pages(spark, 0, 1000, 2000)).save(uri());
    Dataset<Row> table = load(spark, uri());

    assertThat(table.select("id").limit(3).queryExecution().executedPlan().toString())
        .contains("ReadSchema: struct<id:bigint>", "PushedLimit: 3");
    assertThat(size(table)).isBetween(1_900_000L, 2_200_000L);
    assertThat(size(table.select("id"))).isEqualTo(8000);
  }

  private static long size(Dataset<Row> rows) {
    return rows.queryExecution().optimizedPlan().stats().sizeInBytes().toLong();
  }

  @Test
  void offersRowIdAddressAndFragment() {
    writer(pages(spark, 0, 6, 10))
        .option("stableRowIds", true)
        .option("maxRowsPerFile", 4)
        .save(uri());

    Row row =
        load(spark, uri()).select("_fragid", "_rowaddr", "_rowid", "id").where("id = 5").head();

    assertThat(row.toString()).isEqualTo("[1," + ((1L << 32) + 1) + ",5,5]");
    assertThat(load(spark, uri()).where("_fragid = 1").count()).isEqualTo(2);
    assertThat(load(spark, uri()).columns()).containsExactly("id", "site", "score", "html");
  }

  @Test
  void pinsTheVersionAtLoad() {
    writer(pages(spark, 0, 10, 10)).save(uri());
    Tables.change(uri(), table -> table.tags().create("first", 1));
    Dataset<Row> loaded = load(spark, uri());
    writer(pages(spark, 10, 15, 10)).mode("append").save(uri());

    assertThat(loaded.count()).isEqualTo(10);
    assertThat(load(spark, uri()).count()).isEqualTo(15);
    assertThat(spark.read().format("lance").option("version", 1).load(uri()).count()).isEqualTo(10);
    assertThat(spark.read().format("lance").option("tag", "first").load(uri()).count())
        .isEqualTo(10);
    assertThat(LanceSource.versionOf(loaded.where("id > 1").join(loaded, "id")))
        .hasValueSatisfying(version -> assertThat(version).hasToString(uri() + " version=1"));
    assertThat(LanceSource.versionOf(loaded.union(load(spark, uri())))).isEmpty();
  }

  @Test
  void seesATableThatWasDeletedAndWrittenAgain() {
    writer(pages(spark, 0, 10, 10)).save(uri());
    Dataset<Row> old = load(spark, uri());
    assertThat(old.count()).isEqualTo(10);
    Folders.delete(Path.of(uri()));
    writer(pages(spark, 0, 4, 10)).save(uri());

    assertThat(load(spark, uri()).collectAsList()).hasSize(4);
    assertThatThrownBy(old::collectAsList).hasMessageContaining("deleted and written again");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a b=c", "100%25 sure/", "日本語#1?"})
  void takesUnusualPaths(String name) {
    writer(pages(spark, 0, 3, 10)).save(folder + "/" + name);

    assertThat(folder.resolve(name).resolve("_versions")).exists();
    assertThat(load(spark, folder.resolve(name).toUri().toString()).collectAsList()).hasSize(3);
  }

  @Test
  void explainsWhatCannotBeLoaded() {
    assertThatThrownBy(() -> load(spark, uri())).hasMessageContaining("no Lance table at " + uri());
    writer(pages(spark, 0, 3, 10)).save(uri());

    assertThatThrownBy(() -> spark.read().format("lance").option("version", 9).load(uri()))
        .hasMessageContaining("Version 9");
    assertThatThrownBy(() -> spark.read().format("lance").option("tag", "x").load(uri()))
        .hasMessageContaining("no tag \"x\"");
    assertThatThrownBy(() -> spark.read().format("lance").option("verison", 1).load(uri()))
        .hasMessageContaining("Unknown Lance option 'verison'");
    assertThatThrownBy(() -> spark.read().format("lance").schema("id int").load(uri()))
        .hasMessageContaining("without a schema");
  }
}
