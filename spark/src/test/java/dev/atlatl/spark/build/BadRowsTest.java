package dev.atlatl.spark.build;

import static dev.atlatl.spark.build.Inputs.writer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.BadRowsException;
import dev.atlatl.ConfigValidationException;
import dev.atlatl.IndexReader;
import dev.atlatl.Metric;
import dev.atlatl.ShardCoverageException;
import dev.atlatl.Sharding;
import dev.atlatl.shard.Row;
import dev.atlatl.shard.Samples;
import dev.atlatl.spark.TestSpark;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadRowsTest {
  private final SparkSession spark = TestSpark.session();

  @TempDir Path index;

  /** The first row is the odd one, so that it cannot set the dimension for the others. */
  private Dataset<?> withFirstRow(String id, String vector) {
    return spark
        .range(17, 57, 1, 2)
        .selectExpr(
            "if(id = 17, " + id + ", id) as id",
            "if(id = 17, " + vector + ", array(1d, id, 3d)) as vector");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "id | null | Row id=17: a null vector",
        "id | array(1, null, 3) | Row id=17: null at position 1",
        "id | array(1, 2, double('NaN')) | Row id=17: NaN at position 2",
        "id | array(1e300d, 2, 3) | Row id=17: Infinity at position 0",
        "id | array(1e30d, 2, 3) | Row id=17: a length above 1e17",
        "id | array(1, 2) | Row id=17: 2 dimensions, expected 3",
        "id | array() | Row id=17: an empty vector",
        "id | array(0, 0, 0) | Row id=17: a zero vector",
        "null | array(1, 2, 3) | Row 1 of input partition 0: a null id"
      })
  void aBadRowFailsTheBuildOrIsSkippedAndReported(String id, String vector, String message) {
    IndexWriter writer = writer(index).metric(Metric.COSINE).sharding(Sharding.cluster(2));
    Dataset<?> rows = withFirstRow(id, vector);
    assertThatThrownBy(() -> writer.write(rows))
        .isInstanceOf(BadRowsException.class)
        .hasMessageContainingAll(message, "--max-bad-rows");

    BuildResult result = writer.maxBadRows(1).write(rows);
    assertThat(List.of(result.rows(), result.skippedRows())).containsExactly(39L, 1L);
    assertThat(result.skippedExamples()).singleElement().asString().startsWith(message);
  }

  @Test
  void aFailedBuildLeavesTheCurrentSnapshot() {
    Dataset<?> good = withFirstRow("id", "array(1, 2, 3)");
    String current = writer(index).write(good).snapshot();
    assertThatThrownBy(() -> writer(index).force(true).write(good.where("id < 0")))
        .isInstanceOf(ConfigValidationException.class)
        .hasMessageContaining("no rows");
    assertThatThrownBy(() -> writer(index).dim(4).write(good))
        .isInstanceOf(ConfigValidationException.class)
        .hasMessageContaining("3 dimensions, expected 4");
    assertThatThrownBy(
            () ->
                writer(index)
                    .sharding(Sharding.cluster(4))
                    .write(withFirstRow("55", "array(-99, -99, -99)")))
        .isInstanceOf(BadRowsException.class)
        .hasMessageContaining("id=55 stands 2 times");
    try (IndexReader reader = IndexReader.open(index)) {
      assertThat(reader.manifest().snapshot()).isEqualTo(current);
      assertThat(reader.lookup(17)).isPresent();
    }
  }

  @Test
  void recallHoldsWhenMostVectorsAreNull() {
    List<Row> rows = Samples.rows(10_000, Inputs.DIM);
    Dataset<?> input =
        Inputs.frame(spark, rows).selectExpr("id", "if(n % 10 < 7, null, vector) as vector");
    assertThatThrownBy(() -> writer(index).maxBadFraction(0.69).write(input))
        .hasMessageContaining("7000 of 10000");
    Inputs.assertEven(writer(index).maxBadFraction(0.7).sharding(Sharding.cluster(4)).write(input));
    try (IndexReader reader = IndexReader.open(index)) {
      Inputs.assertRecall(reader, rows, row -> Inputs.n(row) % 10 >= 7, query -> query);
    }
  }

  @Test
  void filesThatChangeDuringTheBuildFailIt(@TempDir Path data) {
    for (int first : new int[] {1, 2}) {
      spark
          .range(first, first + 50, 1, 1)
          .selectExpr("id", "array(1f, float(id)) as vector")
          .write()
          .option("compression", "none")
          .parquet(data.resolve("from" + first).toString());
    }
    IndexWriter writer =
        writer(index)
            .progress(
                (step, done, total) -> {
                  if (step.startsWith("Writing shards") && total == 0) {
                    swapParquetFile(data.resolve("from2"), data.resolve("from1"));
                  }
                });
    assertThatThrownBy(() -> writer.write(spark.read().parquet(data.resolve("from1").toString())))
        .isInstanceOf(ShardCoverageException.class)
        .hasMessageContaining("changed during the build");
  }

  private static void swapParquetFile(Path from, Path to) {
    try {
      Path target = parquetFile(to);
      Files.delete(to.resolve("." + target.getFileName() + ".crc"));
      Files.copy(parquetFile(from), target, StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path parquetFile(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).findFirst().orElseThrow();
    }
  }
}
