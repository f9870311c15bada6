package dev.atlatl.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.atlatl.testing.Minio;
import dev.atlatl.vector.Matrix;
import dev.atlatl.vector.Npy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.core.sync.RequestBody;

/** build, search, info and demo, as users call them. */
class CommandsTest {
  private static final List<String> COLUMNS =
      List.of("--id", "id", "--vector", "embedding", "--metric", "l2");
  private static final List<String> JSON = List.of("--format", "json");
  private static final byte[] NPY =
      Npy.write(Matrix.of(List.of(new float[] {3, 0}, new float[] {1, 0}), 2));

  @TempDir static Path folder;
  private static Path csv;
  private static Path index;
  private static Cli build;

  @BeforeAll
  static void buildFromCsv() throws IOException {
    csv =
        Files.writeString(
            folder.resolve("pages.csv"),
            """
            id,tenant,year,embedding
            007,acme,2020,"[1, 0]"
            7,acme,2024,"[2, 0]"
            8,corp,,"[3, 0]"
            9,corp,2024,"[4]"
            """);
    index = folder.resolve("größe = 5%");
    build =
        Cli.ok(
            "build",
            csv,
            index + "/",
            COLUMNS,
            "--payload",
            "tenant,year",
            "--max-bad-rows",
            "25%",
            "--label",
            "model=v1",
            JSON);
  }

  private static String ids(Object... args) {
    return Cli.ok("search", List.of(args), JSON)
        .json()
        .findValues("id")
        .toString()
        .replace("\"", "");
  }

  @Test
  void buildAndInfoDescribeTheSnapshot() {
    JsonNode built = build.json();
    assertThat(built.get("skipped_rows").asInt()).isEqualTo(1);
    assertThat(built.get("shuffle_bytes").isNumber()).isTrue();
    assertThat(build.err()).contains("Skipped 1", "id=9");
    JsonNode info = Cli.ok("info", index, JSON).json();
    for (String field :
        List.of("snapshot", "rows", "dim", "metric", "backend", "recall", "shards")) {
      assertThat(info.get(field)).as(field).isNotNull().isEqualTo(built.get(field));
    }
    assertThat(info.at("/shards/0/rows").asInt()).isEqualTo(3);
    assertThat(Cli.ok("info", index).out()).contains("model=v1", "kernel", "year=long");
  }

  @Test
  void searchPrintsTypedHits() {
    assertThat(
            Cli.ok("search", index, "--vector", "[0, 0]", "-k", 1, "--format", "jsonl")
                .out()
                .replace('"', '`'))
        .isEqualTo(
            "{`hits`:[{`id`:`007`,`distance`:1.0,`payload`:{`tenant`:`acme`,`year`:2020}}]}\n");
    assertThat(Cli.ok("search", index, "--like", "8", "-k", 1, "--payload", "year").out())
        .isEqualTo(
            "rank  id  distance  year\n----  --  --------  ----\n   1  8     0.0000  null\n");
    assertThat(ids(index, "--vector", "-1 0", "--filter", "year > 2020", "--exact"))
        .isEqualTo("[7]");
    assertThat(ids(index, "--like", "007", "--max-distance", 1, "--shard", 0))
        .isEqualTo("[007, 7]");
  }

  @Test
  void searchTakesFilesOfQueries() throws IOException {
    Path npy = Files.write(folder.resolve("queries.npy"), NPY);
    Path lines =
        Files.writeString(
            folder.resolve("queries.jsonl"),
            "\uFEFF[3, 0]\r\n\r\n{\"id\": {\"a\": 1}, \"embedding\": [1, 0]}\r"
                + "{\"vector\": [1, 0], \"filter\": \"year == 2024\"}");
    assertThat(ids(index, "--queries", npy, "-k", 1)).isEqualTo("[8, 007]");
    assertThat(ids(index, "--queries", lines, "-k", 1)).isEqualTo("[8, 007, 7]");
    assertThat(Cli.ok("search", index, "--queries", lines, "--format", "jsonl").jsonLines())
        .hasSize(3);
    Files.writeString(lines, "[1, 0]\n".repeat(1500) + "[1]\n");
    assertThat(Cli.run("search", index, "--queries", lines).err()).contains("Query 1501");
    Files.writeString(lines, "[1, 0]\n[1, x]\n");
    assertThat(Cli.run("search", index, "--queries", lines).err()).contains("line 2");
  }

  @Test
  void anUnpublishedCelSnapshotIsSearchedByItsIdAndContext() {
    String snapshot =
        Cli.ok(
                "build",
                csv,
                index,
                COLUMNS,
                "--where",
                "id != '9'",
                "--no-publish",
                "--shards",
                2,
                "--cel",
                "t == 'acme' ? 0u : 1u",
                "--cel-column",
                "t=tenant",
                JSON)
            .json()
            .get("snapshot")
            .asText();
    String key =
        Cli.ok("info", index, "--snapshot", snapshot, JSON)
            .json()
            .get("context")
            .fieldNames()
            .next();
    List<Object> search = List.of(index, "--snapshot", snapshot, "--vector", "3,0");
    assertThat(ids(search, "--context", key + "=acme")).isEqualTo("[7, 007]");
    assertThat(ids(search, "--all-contexts")).isEqualTo("[8, 7, 007]");
    assertThat(Cli.run("search", search).exit()).isEqualTo(2);
    assertThat(Cli.ok("info", index, JSON).json().get("snapshot"))
        .isEqualTo(build.json().get("snapshot"));
  }

  @Test
  void buildsAndSearchesOnS3() {
    Minio minio = Minio.shared();
    String prefix = minio.newLocation();
    String key = prefix.substring(prefix.lastIndexOf('/') + 1) + "/vectors.npy";
    minio.client().putObject(put -> put.bucket(Minio.BUCKET).key(key), RequestBody.fromBytes(NPY));
    List<String> s3 =
        minio.optionMap().entrySet().stream().map(option -> "--storage-option=" + option).toList();
    String npy = prefix + "/vectors.npy";
    Cli built =
        Cli.ok("build", npy, prefix + "/index", "--metric", "l2", "--centroids", npy, s3, JSON);
    assertThat(built.json().get("shards")).hasSize(2);
    assertThat(built.out() + built.err()).doesNotContain(Minio.SECRET_KEY);
    assertThat(ids(prefix + "/index", "--queries", npy, "-k", 1, s3)).isEqualTo("[0, 1]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          serch| 2| Did you mean
          search INDEX| 2| exactly one of
          search INDEX --like 7 --exact --recall 0.9| 2| not both
          search INDEX --vector [1,NaN]| 2| position 1
          search INDEX --like 7 --format xml| 2| --format
          search INDEX --queries nowhere.npy| 1| does not exist
          search nowhere --like 7| 1| nowhere
          info INDEX --storage-option colour=red| 2| Unknown storage option
          serve nowhere --host 0.0.0.0| 2| --no-auth
          build CSV INDEX| 2| [id, tenant, year, embedding]
          build nowhere.csv INDEX --id a --vector b| 1| does not exist
          build CSV INDEX --id id --vector embedding| 1| id=9
          build CSV INDEX --id id --vector embedding --where yaer>1| 2| yaer
          build CSV INDEX --shards 0| 2| shard count
          build CSV INDEX --max-bad-rows few| 2| a count or a share
          build CSV INDEX --strategy explicit --shards 2| 2| needs --shard-column
          build CSV INDEX --strategy lsh --cel 0| 2| belongs to the strategy cel
          """)
  void failsWithAMessageAndNoStackTrace(String words, int exit, String message) {
    Cli result =
        Cli.run(
            Stream.of(words.split(" "))
                .map(word -> word.equals("INDEX") ? index : word.equals("CSV") ? csv : word)
                .toArray());
    assertThat(result.err()).contains(message).doesNotContain("\tat ");
    assertThat(result.out()).isEmpty();
    assertThat(result.exit()).isEqualTo(exit);
  }

  @Test
  void verboseAddsTheStackTrace() {
    assertThat(Cli.run("info", "nowhere", "--verbose").err()).contains("\tat ");
  }

  @Test
  void everyCommandHasHelpWithExamples() {
    List<String> commands =
        Cli.ok("--help").out().lines().filter(line -> line.matches("  (?!help)[a-z]+ .*")).toList();
    assertThat(commands).hasSize(12);
    for (String line : commands) {
      String name = line.strip().replaceFirst(" .*", "");
      assertThat(Cli.ok(name, "--help").out())
          .contains("Examples:", "  atlatl " + name, "--format");
    }
  }

  @Test
  void theDemoBuildsAnIndexThatReachesItsRecall() {
    Cli demo = Cli.ok("demo", "--dir", folder.resolve("demo"), JSON);
    assertThat(demo.json().get("recall").asDouble()).isGreaterThan(0.93);
    assertThat(demo.json().at("/late_fetch/off/shuffle_bytes").asLong())
        .isGreaterThan(100 * demo.json().at("/late_fetch/auto/shuffle_bytes").asLong());
    assertThat(ids(demo.json().get("index").asText(), "--like", 17, "-k", 1)).isEqualTo("[17]");
  }
}
