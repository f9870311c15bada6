package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.source.Tables.load;
import static dev.atlatl.spark.source.Tables.writer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.atlatl.lance.Memory;
import dev.atlatl.spark.TestSpark;
import dev.atlatl.spark.source.Tables;
import dev.atlatl.testing.Minio;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Values of 1 MB among tiny ones. By the mean size, one batch would hold them all. */
class LargeValuesTest {
  private static final int ROWS = 50_000;
  private static final int FIRST_HUGE = 30_000;
  private static final int HUGE = 90;

  private final SparkSession spark = TestSpark.session();
  @TempDir Path folder;

  /** So that the memory in use is that of one task. */
  @BeforeEach
  void readInOneTask() {
    spark.conf().set("spark.sql.files.maxPartitionBytes", "1g");
    spark.conf().set("spark.sql.files.openCostInBytes", "1g");
  }

  private Dataset<Row> rows(String value) {
    String huge = "id between %d and %d".formatted(FIRST_HUGE, FIRST_HUGE + HUGE - 1);
    return spark
        .range(0, ROWS, 1, 1)
        .selectExpr("id", "rpad(string(id), if(" + huge + ", 1 << 20, 9), 'x') as html")
        .selectExpr("id", value + " as html");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "html | stableRowIds | false",
        "html | stableRowIds | true",
        "array(struct(id, html)) | stableRowIds | false",
        "binary(html) | blobColumns | html"
      })
  void cutsScansAndFetchesBeforeThem(String value, String option, String setting) {
    writer(rows(value)).option(option, setting).save(folder.toString());
    Tables.change(folder.toString(), table -> table.delete("id % 10 = 3"));

    checkReads(load(spark, folder.toString()), id -> id % 10 != 3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.1", "2.2"})
  void findsThemInsideOnePageOfPylance(String format) {
    Tables.pylance(
        folder,
        """
        random = np.random.default_rng(1)
        html = [random.bytes(1 << 20 if 0 <= id - %d < %d else 9) for id in range(%d)]
        lance.write_dataset(pa.table({'id': range(len(html)), 'html': html}), folder, data_storage_version='%s')
        """
            .formatted(FIRST_HUGE, HUGE, ROWS, format));

    checkReads(load(spark, folder.toString()), id -> true);
  }

  @Test
  void findsThemOnS3() {
    Minio minio = Minio.shared();
    String uri = minio.newLocation();
    writer(rows("html")).options(minio.optionMap()).save(uri);

    check(spark.read().format("lance").options(minio.optionMap()).load(uri), id -> true, 70);
  }

  /** Compressed, they look small in the files, so a fetch learns their size only by reading. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void givesUpAFetchThatProvesTooLarge(boolean stable) {
    writer(rows("html"))
        .option("compress", true)
        .option("stableRowIds", stable)
        .save(folder.toString());
    spark.conf().set(Mode.KEY, "always");
    Dataset<Row> late = load(spark, folder.toString()).where("id >= 29000").repartition(1);

    assertThat(Plans.fetched(late)).containsExactly("html");
    check(late, id -> id >= 29_000, 48);
  }

  private void checkReads(Dataset<Row> table, LongPredicate live) {
    check(table, live, 20);
    check(table.where("id > 29000"), live.and(id -> id > 29_000), 20);

    // Too few for a fetch to give up once it has read them.
    spark.conf().set(Mode.KEY, "always");
    Dataset<Row> late =
        table.where("id between 29900 and 30024").repartition(1).sortWithinPartitions("id");
    assertThat(Plans.fetched(late)).containsExactly("html");
    check(late, live.and(id -> id >= 29_900 && id <= 30_024), 20);
  }

  private static void check(Dataset<Row> query, LongPredicate wanted, long megabytes) {
    long before = Memory.ALLOCATOR.getAllocatedMemory();

    List<long[]> seen =
        query
            .queryExecution()
            .toRdd()
            .toJavaRDD()
            .map(row -> new long[] {row.getLong(0), Memory.ALLOCATOR.getAllocatedMemory()})
            .collect();

    assertThat(seen.stream().mapToLong(row -> row[0]).toArray())
        .isEqualTo(LongStream.range(0, ROWS).filter(wanted).toArray());
    assertThat(seen.stream().mapToLong(row -> row[1] - before).max().orElseThrow())
        .isBetween(1L << 20, megabytes << 20);
    assertThat(Memory.ALLOCATOR.getAllocatedMemory()).isLessThanOrEqualTo(before);
  }
}
