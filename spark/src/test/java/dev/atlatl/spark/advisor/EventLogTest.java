package dev.atlatl.spark.advisor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.AtlatlException;
import dev.atlatl.spark.advisor.rules.Finding;
import dev.atlatl.spark.advisor.rules.Kind;
import dev.atlatl.spark.advisor.rules.Thresholds;
import dev.atlatl.storage.Storage;
import dev.atlatl.storage.StorageOptions;
import dev.atlatl.testing.Jvm;
import dev.atlatl.testing.Minio;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.apache.spark.SparkConf;
import org.apache.spark.io.CompressionCodec;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventLogTest {
  private static final String LOG = TestLog.text();

  @TempDir Path folder;
  private Advice whole;

  @BeforeEach
  void readWhole() throws IOException {
    whole = read("whole", LOG);
  }

  private Advice read(String name, String content) throws IOException {
    return Advisor.read(Files.writeString(folder.resolve(name), content));
  }

  private static OutputStream compress(Path file, String codec) throws IOException {
    OutputStream out = Files.newOutputStream(file);
    return codec.equals("gz")
        ? new GZIPOutputStream(out)
        : CompressionCodec.createCodec(new SparkConf(false), codec).compressedOutputStream(out);
  }

  /** Twelve files, so that their order by name is wrong. */
  private static Path roll(Path parent) throws IOException {
    Path log = Files.createDirectories(parent.resolve("eventlog_v2_app"));
    List<String> lines = LOG.lines().toList();
    for (int part = 0; part < 12; part++) {
      Files.write(
          log.resolve("events_" + (part + 1) + "_app"),
          lines.subList(part * lines.size() / 12, (part + 1) * lines.size() / 12));
    }
    Files.createFile(log.resolve("appstatus_app"));
    Files.writeString(log.resolve(".appstatus_app.crc"), "crc");
    return log;
  }

  @Test
  void aLogOfAnOlderSparkGivesItsFindings() {
    assertThat(whole.findings())
        .extracting(Finding::kind)
        .containsExactlyInAnyOrder(Kind.NARROW_COLUMNS, Kind.BROADCAST_JOIN, Kind.MISSING_CACHE);
    assertThat(whole.shuffles().get(0).largestColumns().get(0).name()).isEqualTo("body");
    assertThat(whole.shuffles().get(0).keys()).containsExactly("site_id");
    assertThat(whole.text()).startsWith("faster-job: ").doesNotContain("has not ended", "left out");
  }

  @ParameterizedTest
  @ValueSource(strings = {"zstd", "lz4", "snappy", "lzf", "gz"})
  void compressedLogsAreReadWholeOrUpToTheirCut(String codec) throws IOException {
    Path file = folder.resolve("app." + codec);
    try (OutputStream out = compress(file, codec)) {
      for (String line : LOG.lines().toList()) {
        out.write((line + "\n").getBytes(UTF_8));
        out.flush();
      }
    }
    assertThat(Advisor.read(file).json()).isEqualTo(whole.json());

    byte[] bytes = Files.readAllBytes(file);
    Path cut =
        Files.write(
            folder.resolve("app." + codec + ".inprogress"), Arrays.copyOf(bytes, bytes.length / 3));
    assertThat(Advisor.read(cut).text()).contains("has not ended");
    assertThat(Advisor.read(cut).shuffleBytes()).isBetween(1L, whole.shuffleBytes() - 1);
  }

  @Test
  void aLogCutAnywhereGivesWhatItHas() throws IOException {
    Random random = new Random(7);
    long bytes = 0;
    for (int cut : random.ints(25, 100, LOG.length() - 200).sorted().toArray()) {
      Advice advice = read("app.inprogress", LOG.substring(0, cut));

      assertThat(advice.shuffleBytes()).isBetween(bytes, whole.shuffleBytes());
      assertThat(advice.html()).contains("has not ended");
      assertThat(advice.findings()).noneMatch(finding -> finding.kind() == Kind.UNUSED_CACHE);
      bytes = advice.shuffleBytes();
    }
    assertThat(bytes).isPositive();
  }

  @Test
  void rolledLogsAreReadInOrderFromAFolderItsParentOrAZip() throws IOException {
    Path log = roll(folder.resolve("logs"));
    Path zip = folder.resolve("eventLogs-app.zip");
    try (FileSystem content = FileSystems.newFileSystem(zip, Map.of("create", true))) {
      roll(content.getPath("/"));
    }

    for (Path path : List.of(log, log.getParent(), zip)) {
      assertThat(Advisor.read(path).json()).isEqualTo(whole.json());
    }
    Files.delete(log.resolve("events_5_app"));
    assertThat(Advisor.read(log).text()).contains("files of this rolled log are missing");
    Files.move(log.resolve("events_6_app"), log.resolve("events_6_app.compact"));
    assertThat(Advisor.read(log).text()).contains("compacted");
  }

  @Test
  void logsAreReadFromS3() throws IOException {
    Minio minio = Minio.shared();
    StorageOptions options = StorageOptions.of(minio.optionMap());
    String prefix = minio.newLocation();
    Path rolled = roll(folder);
    try (Storage storage = Storage.open(prefix, options)) {
      storage.upload(folder.resolve("whole"), "app");
      for (int part = 1; part <= 12; part++) {
        String name = "events_" + part + "_app";
        storage.upload(rolled.resolve(name), "eventlog_v2_app/" + name);
      }
    }

    for (String name : List.of("/app", "/eventlog_v2_app/")) {
      assertThat(Advisor.read(prefix + name, options, Thresholds.DEFAULT).json())
          .isEqualTo(whole.json());
    }
    assertThatThrownBy(() -> Advisor.read(prefix + "/none", options, Thresholds.DEFAULT))
        .hasMessageContaining("no event log at");
  }

  @Test
  void logsThatPassedThroughOtherToolsReadTheSame() throws IOException {
    String saved = "\ufeff" + LOG.replace("\n", "\r\n\r\n").replace("{\"Event\":", "{\"Event\": ");

    assertThat(read("saved.json", saved).json()).isEqualTo(whole.json());
  }

  @Test
  void damagedOrHugeEventsAreCountedAndTheRestIsRead() throws IOException {
    String task = "{\"Event\":\"SparkListenerTaskEnd\",";
    String bad =
        String.join(
            "\n",
            "garbage",
            task + "\"Task Metrics\":{}}",
            task + "\"x\":" + "[".repeat(100_000),
            task + "\"x\":\"" + "y".repeat(17 << 20) + "\"}",
            "{\"Event\":\"com.example.TheirOwnEvent\"}");
    Advice advice = read("damaged", LOG.replaceFirst("\n", "\n" + bad + "\n"));

    assertThat(advice.text()).contains("damaged or too large: 4.");
    assertThat(advice.findings()).isEqualTo(whole.findings());
  }

  @Test
  void whatIsNoEventLogGetsAClearError() throws IOException {
    byte[] noise = new byte[100_000];
    new Random(1).nextBytes(noise);
    Map<Path, String> errors =
        Map.of(
            Files.writeString(folder.resolve("a.csv"), "id,name\n1,x\n"),
            "is not a Spark event log",
            Files.writeString(folder.resolve("a.json"), "{\"Event\":\"click\"}\n"),
            "is not a Spark event log",
            Files.write(folder.resolve("noise"), noise),
            "is not a Spark event log",
            Files.write(folder.resolve("noise.zstd"), noise),
            "as a Spark event log",
            Files.write(folder.resolve("noise.snappy"), noise),
            "Spark event log",
            Files.write(folder.resolve("noise.zip"), noise),
            "as a Spark event log",
            Files.createFile(folder.resolve("empty")),
            "holds no Spark events",
            Files.createDirectory(folder.resolve("none")),
            "holds no event log",
            folder,
            "Name one of them",
            folder.resolve("missing"),
            "There is no event log");

    errors.forEach(
        (path, message) ->
            assertThatThrownBy(() -> Advisor.read(path))
                .isInstanceOf(AtlatlException.class)
                .hasMessageContainingAll(path.toString(), message));
  }

  @Test
  void aGigabyteOfQueriesIsReadInASmallHeap() throws Exception {
    Path file = folder.resolve("long.lz4");
    byte[] once = LOG.getBytes(UTF_8);
    int copies = (1 << 30) / once.length + 1;
    try (OutputStream out = compress(file, "lz4")) {
      for (int i = 0; i < copies; i++) {
        out.write(once);
      }
    }
    Process reader = Jvm.start(List.of("-Xmx256m"), ReadLog.class, file.toString());

    assertThat(new String(reader.getInputStream().readAllBytes(), UTF_8))
        .startsWith(copies * whole.shuffleBytes() + " ")
        .contains("lighter queries count in the totals only");
    assertThat(reader.waitFor()).isZero();
  }

  static final class ReadLog {
    public static void main(String[] args) {
      Advice advice = Advisor.read(Path.of(args[0]));
      System.out.println(
          advice.shuffleBytes() + " " + advice.text() + advice.json() + advice.html());
    }
  }
}
