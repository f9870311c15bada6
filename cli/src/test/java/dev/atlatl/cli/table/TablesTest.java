package dev.atlatl.cli.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.spark.TestSpark;
import dev.atlatl.storage.StorageOptions;
import dev.atlatl.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TablesTest {
  @TempDir Path folder;
  private final SparkSession spark = TestSpark.session();
  private final List<String> notes = new ArrayList<>();
  private final Tables tables = new Tables(spark, StorageOptions.NONE, notes::add);
  private final Dataset<Row> rows =
      spark.range(0, 4, 1, 2).selectExpr("id", "concat(' a,\"', id) as text");

  private List<Row> read(String path) throws IOException {
    return tables.read(path).orderBy("id").collectAsList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"lance", "parquet", "jsonl", "csv"})
  void createsAppendsAndOverwrites(String ending) throws IOException {
    String path = folder.resolve("größe = 5% [a]/t." + ending).toString();
    tables.write(rows.where("id < 3"), path, SaveMode.ErrorIfExists);
    assertThatThrownBy(() -> tables.write(rows, path, SaveMode.ErrorIfExists))
        .hasMessageContaining("--mode");
    tables.write(rows.where("id = 3"), path, SaveMode.Append);
    assertThat(read(path)).isEqualTo(rows.collectAsList());

    tables.write(tables.read(path).where("id = 1"), path, SaveMode.Overwrite);
    assertThat(read(path)).isEqualTo(rows.where("id = 1").collectAsList());
  }

  @Test
  void aFailedOverwriteKeepsTheTable() throws IOException {
    String path = folder.resolve("t.parquet").toString();
    tables.write(rows, path, SaveMode.ErrorIfExists);
    assertThatThrownBy(
            () -> tables.write(rows.selectExpr("1 / (id - 3) as x"), path, SaveMode.Overwrite))
        .hasMessageContaining("DIVIDE_BY_ZERO");
    assertThatThrownBy(() -> tables.write(rows.select("id"), path, SaveMode.Append))
        .hasMessageContaining("has the columns");
    assertThat(read(path)).hasSize(4);
    assertThat(folder.toFile().list()).containsExactly("t.parquet");
  }

  @Test
  void neverReplacesAFolderOfOtherFiles() throws IOException {
    Path mine = Files.writeString(folder.resolve("mine.parquet"), "precious");
    assertThatThrownBy(() -> tables.write(rows, folder.toString(), SaveMode.Overwrite))
        .hasMessageContaining("Give another path");
    assertThat(mine).exists();
  }

  @Test
  void knowsAFolderByItsContent() throws IOException {
    rows.write().partitionBy("id").parquet(folder + "/a");
    rows.write().option("header", true).option("compression", "gzip").csv(folder + "/b");
    Files.writeString(folder.resolve("c.json"), "[\n{\"id\": 1},\n{\"id\": 2}\n]");
    assertThat(read(folder + "/a/")).hasSize(4);
    assertThat(read(folder + "/b")).hasSize(4);
    assertThat(read(folder + "/b/*.gz")).hasSize(4);
    assertThat(read(folder + "/c.json")).hasSize(2);
    assertThatThrownBy(() -> read(folder + "/d")).hasMessageContaining("does not exist");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"id\": 2,}\n", "{\"id\": 2", "{\n\"id\": 2}", "2"})
  void namesTheLineThatIsNotJson(String second) throws IOException {
    Path file = Files.writeString(folder.resolve("t.jsonl"), "{\"id\": 1}\n" + second);
    assertThatThrownBy(() -> read(file.toString())).hasMessageStartingWith(file + ", line 2:");
  }

  @ParameterizedTest
  @ValueSource(strings = {"%s\n%s", "[%s, %s]"})
  void saysWhyJsonNumbersBecomeText(String layout) throws IOException {
    String first = "{\"id\": 1, \"a\": {\"b\": 1}, \"b\": \"x\", \"price\": 2.5}";
    Path file = folder.resolve("t.json");
    Files.writeString(file, layout.formatted(first, "{\"id\": 2, \"price\": \"n/a\"}"));
    assertThat(read(file.toString())).hasSize(2);
    assertThat(notes).singleElement().asString().contains("'price' is read as text");

    Files.writeString(file, "\n");
    assertThatThrownBy(() -> read(file.toString())).hasMessageContaining("is empty");
  }

  @Test
  void readsWhatNumpySaves() throws Exception {
    String script =
        "import numpy as n; a = n.arange(6).reshape(2, 3); n.save('a', a.astype('f2'));"
            + "n.save('b', n.asfortranarray(a + 6.0))";
    Process python =
        new ProcessBuilder(Programs.python().toString(), "-c", script)
            .directory(folder.toFile())
            .start();
    assertThat(python.waitFor()).isZero();
    assertThat(read(folder.toString()).stream().map(row -> row.get(0) + " " + row.getList(1)))
        .containsExactly(
            "0 [0.0, 1.0, 2.0]", "1 [3.0, 4.0, 5.0]", "2 [6.0, 7.0, 8.0]", "3 [9.0, 10.0, 11.0]");
    assertThat(notes).singleElement().asString().contains("[a.npy, b.npy]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"id\": 1}\n{\"id\": 2}{\"id\": 3}\n",
        "{\"id\": 1}\n{\"id\": 2}, {\"id\": 3}\n",
        "{\"id\": 1}\n{\"id\": 2}\uFEFF{\"id\": 3}\n",
        "[{\"id\": 1}]\n[{\"id\": 2}]\n"
      })
  void joinedJsonFilesLoseNoRows(String text) throws IOException {
    Path file = Files.writeString(folder.resolve("t.json"), text);
    assertThatThrownBy(() -> read(file.toString())).hasMessageStartingWith(file + ", line 2:");
  }

  @Test
  void joinedLinesAreFoundInPartitionsAndNotInStrings() throws IOException {
    Path part = Files.createDirectories(folder.resolve("day=1")).resolve("t.jsonl");
    Files.writeString(part, "\uFEFF{\"id\": 1, \"a\": {\"b\": \"é}{\"}}\n{'id': 2, 'a': {}},\n");
    assertThat(read(folder.toString())).hasSize(2);

    Files.writeString(part, "{\"id\": 1}{\"id\": 2}\n");
    assertThatThrownBy(() -> read(folder.toString())).hasMessageContaining("more follows");
  }

  @Test
  void saysWhatItLeavesOutOfAFolder() throws IOException {
    rows.write().parquet(folder + "/p");
    rows.write().parquet(folder + "/p/later");
    Files.createDirectory(folder.resolve("c"));
    Files.writeString(folder.resolve("c/a.csv"), "id\n1\n");
    Files.writeString(folder.resolve("c/b.csv.xz"), "");

    assertThat(read(folder + "/p")).hasSize(4);
    assertThat(read(folder + "/c")).hasSize(1);
    assertThat(notes)
        .satisfiesExactly(
            parquet -> assertThat(parquet).contains("Left out 1", "later"),
            csv -> assertThat(csv).contains("Left out 1", "b.csv.xz"));

    Files.writeString(folder.resolve("p/info.json"), "{\"id\": 9}");
    assertThatThrownBy(() -> read(folder + "/p")).hasMessageContaining("holds both");
  }

  @ParameterizedTest
  @CsvSource({"csv, Append, rw-------, 8", "parquet, Overwrite, rwx------, 4"})
  void aTableKeepsItsLinkAndStaysPrivate(String ending, SaveMode mode, String access, int count)
      throws IOException {
    Path table = folder.resolve("t." + ending);
    tables.write(rows, table.toString(), SaveMode.ErrorIfExists);
    Files.setPosixFilePermissions(table, PosixFilePermissions.fromString(access));
    Path link = Files.createSymbolicLink(folder.resolve("latest." + ending), table);

    tables.write(rows.selectExpr("id + 10 as id", "text"), link.toString(), mode);

    assertThat(link).isSymbolicLink();
    assertThat(read(table.toString())).hasSize(count).anyMatch(row -> row.getLong(0) == 13);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(table)))
        .isEqualTo(access);
  }

  @Test
  void aTimeInAListKeepsItsMicroseconds() throws IOException {
    Path file = folder.resolve("t.csv");
    Dataset<Row> times = spark.sql("SELECT array(TIMESTAMP'2024-05-31 12:00:00.123456') t");
    tables.write(times, file.toString(), SaveMode.ErrorIfExists);
    assertThat(file).content().contains(".123456");
  }
}
