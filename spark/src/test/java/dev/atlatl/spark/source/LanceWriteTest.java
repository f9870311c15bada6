package dev.atlatl.spark.source;

import static dev.atlatl.spark.source.Tables.json;
import static dev.atlatl.spark.source.Tables.load;
import static dev.atlatl.spark.source.Tables.pages;
import static dev.atlatl.spark.source.Tables.writer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.atlatl.lance.TableVersion;
import dev.atlatl.lance.TableWrite;
import dev.atlatl.spark.TestSpark;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LanceWriteTest {
  private final SparkSession spark = TestSpark.session();
  @TempDir Path folder;

  private String uri() {
    return folder.resolve("table").toString();
  }

  private TableVersion latest() {
    return LanceSource.versionOf(load(spark, uri())).orElseThrow();
  }

  @Test
  void keepsEveryTypeWithItsNullsOverManyBatches() {
    List<String> values =
        List.of(
            "id % 2 = 0",
            "tinyint(id % 100 - 50)",
            "smallint(-id)",
            "int(id)",
            "id * 1000000007",
            "float(id / 3)",
            "id / 7",
            "cast(id / 3 as decimal(9, 2))",
            "cast(id as decimal(30, 5))",
            "repeat('é', int(id % 4))",
            "binary(string(id))",
            "date_add(date'1960-01-01', int(id))",
            "timestamp_micros(id * 999999937)",
            "timestamp_ntz'2020-01-01 00:00:00.000001'",
            "make_dt_interval(0, 0, 0, id)",
            "slice(array(id, null, 3), 1, int(id % 4))",
            "array(array('a', null), null, array())",
            "named_struct('a', nullif(id % 3, 0), 'b', array(named_struct('c', string(id))))",
            "map(string(id), array(id), 'none', null)");
    String[] columns =
        IntStream.range(0, values.size())
            .mapToObj(i -> "if(id % 11 = " + i % 11 + ", null, " + values.get(i) + ") as c" + i)
            .toArray(String[]::new);
    Dataset<Row> rows = spark.range(0, 9000, 1, 1).selectExpr(columns);

    writer(rows).save(uri());

    assertThat(load(spark, uri()).schema().catalogString())
        .isEqualTo(rows.schema().catalogString());
    assertThat(json(load(spark, uri()))).isEqualTo(json(rows));
  }

  @Test
  void makesOneVersionForEachSave() {
    writer(pages(spark, 0, 40, 10).repartition(4)).option("stableRowIds", true).save(uri());
    assertThat(latest().number()).isEqualTo(1);

    writer(pages(spark, 40, 60, 10).repartition(3).select("html", "score", "site", "id"))
        .mode("append")
        .save(uri());
    assertThat(latest().number()).isEqualTo(2);
    assertThat(json(load(spark, uri()).orderBy("id"))).isEqualTo(json(pages(spark, 0, 60, 10)));
    assertThat(load(spark, uri()).select("_rowid").distinct().count()).isEqualTo(60);

    writer(load(spark, uri()).selectExpr("id as other").where("other < 2"))
        .mode("overwrite")
        .save(uri());
    assertThat(latest().number()).isEqualTo(3);
    assertThat(latest().open().hasStableRowIds()).isTrue();
    assertThat(json(load(spark, uri())))
        .containsExactlyInAnyOrder("{\"other\":0}", "{\"other\":1}");
  }

  /** Spark passes the session's options to the modes append and overwrite only. */
  @Test
  void looksForTheTableToIgnoreWithTheSessionsOptions() {
    spark.conf().set("spark.datasource.atlatl-lance.path", uri());
    spark.conf().set("spark.datasource.atlatl-lance.stableRowIds", true);

    writer(pages(spark, 0, 3, 10)).mode("ignore").save();
    writer(pages(spark, 0, 9, 10)).mode("ignore").save();

    assertThat(latest().number()).isEqualTo(1);
    assertThat(latest().open().hasStableRowIds()).isTrue();
    assertThat(load(spark, uri()).count()).isEqualTo(3);
  }

  @Test
  void marksTextAsUncompressedByDefault() {
    writer(pages(spark, 0, 3, 10)).save(uri());

    assertThat(latest().open().schema().findField("html").getMetadata())
        .isEqualTo(TableWrite.UNCOMPRESSED);
  }

  @Test
  void leavesAnExistingTableAloneUnlessAsked() {
    writer(pages(spark, 0, 3, 10)).mode("ignore").save(uri());
    writer(pages(spark, 0, 9, 10)).mode("ignore").save(uri());

    assertThatThrownBy(() -> writer(pages(spark, 0, 9, 10)).save(uri()))
        .hasMessageContaining("exists already");
    assertThatThrownBy(() -> writer(spark.range(3).toDF("other")).mode("append").save(uri()))
        .hasMessageContaining("INCOMPATIBLE_DATA_FOR_TABLE");
    assertThat(load(spark, uri()).count()).isEqualTo(3);
  }

  @Test
  void compressesTextOnlyWhenAsked() {
    Dataset<Row> rows =
        spark.range(0, 2000, 1, 1).selectExpr("repeat(concat('row ', id), 40) text");
    writer(rows).save(uri());
    long plain = latest().open().fragments().get(0).getFiles().get(0).getFileSizeBytes();

    writer(rows).option("compress", true).mode("overwrite").save(uri());

    assertThat(latest().open().fragments().get(0).getFiles().get(0).getFileSizeBytes())
        .isLessThan(plain * 3 / 4);
    assertThat(json(load(spark, uri()))).isEqualTo(json(rows));
  }

  @Test
  void writesAnEmptyTable() {
    writer(pages(spark, 0, 0, 10)).mode("append").save(uri());

    assertThat(load(spark, uri()).orderBy("id").collectAsList()).isEmpty();
    assertThat(load(spark, uri()).columns()).hasSize(4);
  }

  @Test
  void commitsNothingWhenATaskFails() {
    writer(spark.range(3).toDF()).save(uri());
    Dataset<Row> failing =
        spark.range(0, 40_000, 1, 2).selectExpr("if(id = 39999, raise_error('broken'), id) as id");

    assertThatThrownBy(() -> writer(failing).mode("overwrite").save(uri()))
        .hasMessageContaining("broken");
    assertThat(latest().number()).isEqualTo(1);
  }

  @Test
  void keepsAllRowsOfRacingAppends() {
    writer(spark.range(1).toDF()).save(uri());

    IntStream.range(0, 4)
        .mapToObj(i -> new Thread(() -> writer(spark.range(10).toDF()).mode("append").save(uri())))
        .peek(Thread::start)
        .toList()
        .forEach(thread -> assertDoesNotThrow(() -> thread.join()));

    assertThat(load(spark, uri()).count()).isEqualTo(41);
  }

  @Test
  void appendsAfterAColumnWasDropped() {
    writer(pages(spark, 0, 3, 10)).save(uri());
    Tables.change(uri(), table -> table.dropColumns(List.of("site")));

    writer(pages(spark, 3, 6, 10).drop("site")).mode("append").save(uri());

    assertThat(json(load(spark, uri()))).isEqualTo(json(pages(spark, 0, 6, 10).drop("site")));
  }

  @Test
  void namesWhatLanceCannotHold() {
    Dataset<Row> ragged = spark.range(3).selectExpr("array_repeat(1.0f, int(id) + 1) as v");

    assertThatThrownBy(() -> writer(ragged).option("vectorColumns", "v:1").save(uri()))
        .hasMessageContaining("column v cannot hold an array of length");
    assertThatThrownBy(() -> writer(ragged).option("blobColumns", "v").save(uri()))
        .hasMessageContaining("no binary column");
    assertThatThrownBy(() -> writer(ragged.toDF("a.b")).save(uri())).hasMessageContaining("'a.b'");
    assertThatThrownBy(() -> writer(ragged.toDF("_rowid")).save(uri()))
        .hasMessageContaining("reserved");
    assertThatThrownBy(() -> writer(spark.sql("select string(x'ff') s")).save(uri()))
        .hasMessageContaining("not UTF-8");
    assertThatThrownBy(() -> writer(spark.sql("select parse_json('1') j")).save(uri()))
        .hasMessageContaining("no type for j");
    assertThatThrownBy(() -> writer(pages(spark, 0, 3, 9)).partitionBy("site").save(uri()))
        .hasMessageContaining("partitionBy");
    assertThatThrownBy(() -> load(spark, uri())).hasMessageContaining("no Lance table");
  }
}
