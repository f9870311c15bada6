package dev.atlatl.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqlCommandTest {
  @TempDir static Path folder;

  private static String pages() {
    return folder + "/pages.lance";
  }

  @BeforeAll
  static void writePages() {
    String rows =
        "SELECT id, array_join(transform(sequence(1, 64), i -> md5(string(id * 99 + i))), '') html FROM range(200)";
    JsonNode written = Cli.ok("sql", rows, "--out", pages(), "--format", "json").json();
    assertThat(written.get("rows").asLong()).isEqualTo(200);
  }

  @Test
  void printsAnObjectForEachRow() throws IOException {
    Path labels = Files.writeString(folder.resolve("labels.csv"), "id,label\n7,a\n3,b\n");
    String query = "SELECT id, label, length(html) n FROM p JOIN l USING (id) ORDER BY id";

    var result =
        Cli.ok(
            "sql", query, "--table", "p=" + pages(), "--table", "l=" + labels, "--format", "jsonl");

    assertThat(result.out().lines())
        .containsExactly(
            "{\"id\":3,\"label\":\"b\",\"n\":2048}", "{\"id\":7,\"label\":\"a\",\"n\":2048}");
  }

  @Test
  void reportsRowsAndShuffledBytes() {
    JsonNode carried = repartition("off", "carried.parquet");
    JsonNode late = repartition("always", "late.lance");

    assertThat(carried.get("rows").asLong()).isEqualTo(200);
    assertThat(late.get("rows").asLong()).isEqualTo(200);
    assertThat(late.get("seconds").asDouble()).isPositive();
    assertThat(late.get("shuffle_bytes").asLong())
        .isBetween(1L, carried.get("shuffle_bytes").asLong() / 50);
    assertThat(folder.resolve("off.html")).content().contains("<html");
  }

  @Test
  void aReportNeverReplacesATable() {
    String table = folder + "/kept.csv";

    Cli itsOwn = Cli.run("sql", "SELECT 1 a", "--out", table, "--report", table);
    Cli another = Cli.run("sql", "SELECT 2 a", "--report", table);

    assertThat(itsOwn.err()).contains("would overwrite");
    assertThat(another.exit()).isEqualTo(2);
    assertThat(Path.of(table)).hasContent("a\n1");
  }

  private static JsonNode repartition(String mode, String out) {
    return Cli.ok(
            "sql", "SELECT /*+ REPARTITION(2) */ * FROM p",
            "--table", "p=" + pages(),
            "--out", folder + "/" + out,
            "--conf", "spark.atlatl.lateFetch=" + mode,
            "--report", folder + "/" + mode + ".html",
            "--format=json", "--mode=error")
        .json();
  }

  @Test
  void replacesATableOnlyWhenAsked() {
    String out = folder + "/modes.lance";
    Cli.ok("sql", "SELECT 1 a", "--out", out);

    assertThat(Cli.run("sql", "SELECT 2 a", "--out", out).err()).contains("--mode");
    Cli.ok("sql", "SELECT 3 a", "--out", out, "--mode", "append");
    Cli.ok(
        "sql",
        "SELECT sum(a) b FROM t",
        "--table",
        "t=" + out,
        "--out",
        out,
        "--mode",
        "overwrite");

    assertThat(Cli.ok("sql", "FROM t", "--table", "t=" + out, "--format", "jsonl").out())
        .isEqualTo("{\"b\":4}\n");
  }

  @Test
  void refusesWrongCalls() {
    assertThat(Cli.run("sql", "SELECT 1", "--table", pages()).err()).contains("NAME=PATH");
    assertThat(Cli.run("sql", "SELECT 1", "--mode", "append").exit()).isEqualTo(2);
    assertThat(Cli.run("sql", "SELECT nothing FROM p", "--table", "p=" + pages()).exit())
        .isEqualTo(2);
  }
}
