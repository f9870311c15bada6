package dev.atlatl.spark.advisor;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.atlatl.spark.TestSpark;
import dev.atlatl.testing.Programs;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The reports on a job whose names look like markup and whose options hold secrets. */
class PageTest {
  private static final String NAME = "\"><img src=x onerror=alert(1)></svg>&amp;";
  private static final String SQL =
      "SELECT '</title><script>alert(2)</script>\033[2J' OPTIONS (k 'hunter2')";

  /** Reports what the browser made of the page. */
  private static final String PROBE =
      """
      <script>
      const all = query => [...document.querySelectorAll(query)];
      const width = element => element.getBoundingClientRect().width;
      document.body.textContent = 'PROBE' + encodeURIComponent(JSON.stringify({
        text: document.body.innerText,
        foreign: all('img, script, link, iframe, [src], [href], [onerror]').length - 1,
        overflow: document.documentElement.scrollWidth > innerWidth,
        edges: all('svg path').map(edge => [+edge.dataset.bytes, parseFloat(getComputedStyle(edge).strokeWidth)]),
        bars: all('.bar').map(bar => width(bar.firstElementChild) / width(bar)),
        boxes: all('svg rect').map(box => box.getBoundingClientRect()).map(box => [box.x, box.y, box.width])
      })) + 'PROBE';
      </script>
      """;

  private static Advice advice;

  @BeforeAll
  static void runTheJob() {
    SparkSession spark = TestSpark.session();
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    spark.conf().set("fs.s3a.secret.key", "hunter2");
    spark.conf().set("spark.odd.name", "hunter2");
    TestTables.pages(spark);
    Dataset<Row> pages =
        spark
            .read()
            .option("odd_name", "hunter2")
            .parquet(TestTables.FOLDER.resolve("pages").toString());
    Dataset<Row> job =
        pages
            .withColumnRenamed("html", NAME)
            .join(TestTables.sites(spark), "site")
            .orderBy(col(NAME));
    spark.sparkContext().setJobDescription(SQL);
    try (Recording recording = Advisor.record(spark)) {
      job.write().format("noop").option("odd_name", "hunter2").mode("overwrite").save();
      advice = recording.advice();
    } finally {
      spark.sparkContext().setJobDescription(null);
    }
  }

  @Test
  void noFormatHoldsSecretsOrTerminalCodes() {
    assertThat(advice.text() + advice.json() + advice.html()).doesNotContain("hunter2");
    assertThat(advice.text()).contains("<img src=x").doesNotContain("\033");
  }

  @Test
  void aBrowserShowsNamesAsTextAndSizesToScale(@TempDir Path folder) throws Exception {
    // Without the page's policy, so that the probe runs and the escaping alone must hold.
    String page = advice.html().replaceFirst("<meta http-equiv=\"Content-Security-Policy\".*", "");
    assertThat(page).isNotEqualTo(advice.html());
    JsonNode seen =
        open(
            Files.writeString(
                folder.resolve("page.html"), page.replace("</body>", PROBE + "</body>")));

    assertThat(seen.get("text").asText())
        .contains(NAME, "</title><script>alert(2)</script>", "broadcast-join");
    assertThat(seen.get("foreign").asInt()).isZero();
    assertThat(seen.get("overflow").asBoolean()).isFalse();
    assertThat(seen.get("bars")).hasSize(3);
    assertThat(seen.get("bars").get(0).asDouble())
        .isCloseTo(advice.shuffles().get(0).largestColumns().get(0).share(), within(0.01));
    double mostBytes = 0;
    for (JsonNode edge : seen.get("edges")) {
      mostBytes = Math.max(mostBytes, edge.get(0).asDouble());
    }
    for (JsonNode edge : seen.get("edges")) {
      assertThat(edge.get(1).asDouble())
          .isCloseTo(Math.max(1, 60 * edge.get(0).asDouble() / mostBytes), within(0.1));
    }
    assertThat(seen.get("edges"))
        .anyMatch(edge -> edge.get(0).asLong() == advice.shuffles().get(0).bytes());
    assertThat(seen.get("boxes")).hasSize(seen.get("edges").size() + 1).doesNotHaveDuplicates();
  }

  private static JsonNode open(Path page) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Programs.require("chromium").toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--window-size=1200,900",
                "--user-data-dir=" + page.resolveSibling("profile"),
                "--dump-dom",
                page.toUri().toString()));
    if (System.getProperty("user.name").equals("root")) {
      command.add(1, "--no-sandbox");
    }
    Path dom = page.resolveSibling("dom.html");
    Process browser =
        new ProcessBuilder(command)
            .redirectOutput(dom.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      assertThat(browser.waitFor(2, TimeUnit.MINUTES)).isTrue();
    } finally {
      browser.destroyForcibly();
    }
    String probed = Files.readString(dom).split("PROBE", -1)[1];
    return new ObjectMapper().readTree(URLDecoder.decode(probed, StandardCharsets.UTF_8));
  }
}
