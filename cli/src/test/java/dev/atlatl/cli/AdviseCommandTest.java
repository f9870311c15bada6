package dev.atlatl.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.atlatl.spark.advisor.TestLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdviseCommandTest {
  @TempDir Path folder;
  private Path log;

  @BeforeEach
  void writeLog() throws IOException {
    log = Files.writeString(folder.resolve("my app: 100% größe"), TestLog.text());
  }

  @Test
  void printsTextAndWritesThePage() {
    Path page = folder.resolve("new/report.html");

    assertThat(Cli.ok("advise", log, "--report", page).out())
        .contains("[narrow-columns]", "Fix: visits.");
    assertThat(page).content().startsWith("<!DOCTYPE html>").contains("<svg");
  }

  @Test
  void printsJson() {
    JsonNode json = Cli.ok("advise", log, "--format", "json").json();

    assertThat(json.get("findings"))
        .hasSize(3)
        .allMatch(f -> f.has("kind") && f.has("message") && f.has("fix"));
    assertThat(json.get("exchanges").get(0).get("operation").asText()).contains("join");
    assertThat(Cli.ok("advise", log, "--format", "jsonl").jsonLines()).containsExactly(json);
  }

  @ParameterizedTest
  @CsvSource({
    "any, 1, narrow-columns",
    "'skew,missing-cache', 1, found missing-cache.",
    "'skew,spill', 0, ''",
    "shuffle=10m, 1, over its budget of 10.0 MiB",
    "shuffle=1GiB, 0, ''",
    "shuffle=lots, 2, no size",
    "shuffle=-1, 2, no size",
    "skwe, 2, needless-repartition"
  })
  void failsOnFindingsOrABudget(String condition, int exit, String message) {
    Cli result = Cli.run("advise", log, "--fail-on", condition);

    assertThat(result.exit()).isEqualTo(exit);
    assertThat(result.err()).contains(message);
    assertThat(result.out().isEmpty()).isEqualTo(exit == 2);
  }

  @Test
  void smallFindingsCanBeLeftOut() {
    assertThat(Cli.ok("advise", log, "--min-bytes", "1g", "--fail-on", "any").out())
        .contains("no findings");
  }

  @Test
  void badInputGetsAMessageAndLosesNothing() throws IOException {
    Cli notALog = Cli.run("advise", Files.writeString(folder.resolve("notes.txt"), "hello"));
    Cli overwrite = Cli.run("advise", log, "--report", log);

    assertThat(notALog.exit()).isEqualTo(1);
    assertThat(notALog.err()).contains("is not a Spark event log").doesNotContain("\tat ");
    assertThat(overwrite.exit()).isEqualTo(2);
    assertThat(log).content().isEqualTo(TestLog.text());
  }
}
