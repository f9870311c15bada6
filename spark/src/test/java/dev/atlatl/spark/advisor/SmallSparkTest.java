package dev.atlatl.spark.advisor;

import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.atlatl.spark.TestSpark;
import dev.atlatl.spark.advisor.rules.Finding;
import dev.atlatl.spark.advisor.rules.Kind;
import dev.atlatl.spark.advisor.rules.Thresholds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.StorageLevel;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** An application of its own with 12 MB for rows, an event log, and the advisor's listener. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SmallSparkTest {
  @TempDir static Path folder;
  private static SparkSession application;

  @BeforeAll
  static void start() throws IOException {
    TestSpark.session().stop();
    application =
        TestSpark.builder()
            .config("spark.testing.memory", 20 << 20)
            .config("spark.testing.reservedMemory", 0)
            .config("spark.buffer.pageSize", "256k")
            .config("spark.eventLog.enabled", true)
            .config(
                "spark.eventLog.dir",
                Files.createDirectory(folder.resolve("logs")).toUri().toString())
            .config("spark.eventLog.rolling.maxFileSize", "2m")
            .config("spark.eventLog.compression.codec", "lz4")
            .config("spark.eventLog.logBlockUpdates.enabled", true)
            .config("spark.extraListeners", AdvisorListener.class.getName())
            .config(AdvisorListener.REPORT, folder.resolve("advice.json").toString())
            .config("spark.hadoop.fs.s3a.secret.key", "hunter2")
            .getOrCreate();
  }

  @AfterAll
  static void stop() {
    application.stop();
  }

  @Test
  @Order(1)
  void spill() {
    SparkSession spark = application.newSession();
    spark.conf().set("spark.sql.shuffle.partitions", 1);
    Dataset<Row> orders = TestTables.orders(spark);
    Dataset<Row> ranked =
        orders.withColumn("rank", expr("rank() OVER (PARTITION BY id DIV 10 ORDER BY amount)"));
    Run slow = Run.of(ranked);

    Finding finding = slow.finding(Kind.SPILL);
    assertThat(finding.bytes()).isEqualTo(slow.spilledBytes());
    Run.of(ranked.select("rank")).lacks(Kind.SPILL);
    Run.applySettings(finding, spark);
    slow.isFixedBy(Run.of(ranked), Kind.SPILL, Run::spilledBytes, 0.01);
  }

  @Test
  @Order(2)
  void cacheThatSpills() {
    SparkSession spark = application.newSession();
    spark.conf().set("spark.sql.inMemoryColumnarStorage.batchSize", 200);
    Dataset<Row> pages = TestTables.pages(spark).withColumn("copy", expr("reverse(html)")).cache();
    Run slow = Run.of(pages.select("id"), pages.select("title"));

    assertThat(slow.finding(Kind.CACHE_SPILL).fix())
        .isEqualTo("pages.select(\"id\", \"title\").cache()");
    Dataset<Row> narrow = pages.select("id", "title").cache();
    Run fixed = Run.of(narrow.select("id"), narrow.select("title"));
    slow.isFixedBy(fixed, Kind.CACHE_SPILL, Run::cachedBytesOnDisk, 0.01);
    // Whoever asks for the disk is not surprised by it.
    pages.persist(StorageLevel.DISK_ONLY());
    Run.of(pages.select("id"), pages.select("title")).lacks(Kind.CACHE_SPILL);
  }

  @Test
  @Order(3)
  void broadcastOverTheLimit() {
    SparkSession spark = application.newSession();
    spark.conf().set(Thresholds.MAX_BROADCAST_BYTES, "2m");
    Dataset<Row> orders = TestTables.orders(spark);
    Dataset<Row> pages = TestTables.pages(spark).where("site < 20").select("id", "html");
    Dataset<Row> job = orders.join(broadcast(pages), "id").selectExpr("instr(html, code)");
    Run slow = Run.of(job);

    Run.only(Kind.LARGE_BROADCAST, Advisor.analyze(job));
    assertThat(slow.finding(Kind.LARGE_BROADCAST).fix())
        .isEqualTo("orders.join(pages.hint(\"merge\"), [\"id\"])");
    Run fixed = Run.of(orders.join(pages.hint("merge"), "id").selectExpr("instr(html, code)"));
    slow.isFixedBy(fixed, Kind.LARGE_BROADCAST, Run::bytesSentToDriver, 0.1);
    Run.of(orders.join(broadcast(pages.select("id")), "id")).lacks(Kind.LARGE_BROADCAST);
  }

  @Test
  @Order(4)
  void theListenerAndTheLogGiveTheSameAdvice() throws IOException {
    Path logs = folder.resolve("logs");
    Advice soFar = Advisor.read(logs);
    application.stop();

    assertThat(soFar.text()).contains("has not ended");
    assertThat(soFar.findings()).extracting(Finding::kind).contains(Kind.SPILL);
    ObjectMapper json = new ObjectMapper();
    JsonNode live = json.readTree(folder.resolve("advice.json").toFile());
    Advice logged = Advisor.read(logs);
    assertThat(json.readTree(logged.json())).isEqualTo(live);
    assertThat(logged.findings()).extracting(Finding::kind).contains(Kind.SPILL, Kind.CACHE_SPILL);
    assertThat(logged.text() + logged.json() + logged.html())
        .doesNotContain("hunter2", "has not ended");
    try (Stream<Path> files = Files.walk(logs)) {
      assertThat(files.map(file -> file.getFileName().toString()))
          .anyMatch(name -> name.matches("events_1_.*\\.lz4"));
    }
  }
}
