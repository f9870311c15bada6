package dev.atlatl.release;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive, unpacked where there is no pom.xml. */
class ArchiveTest {
  private static final String HOME = "atlatl-" + Release.VERSION;

  @TempDir static Path folder;

  @BeforeAll
  static void unpackAndBuild() throws Exception {
    try (FileSystem zip =
            FileSystems.newFileSystem(Release.ARCHIVE, Map.of("enablePosixFileAttributes", true));
        Stream<Path> entries = Files.walk(zip.getPath(HOME))) {
      for (Path entry : entries.toList()) {
        Path copy = Files.copy(entry, folder.resolve(entry.toString()));
        Files.setPosixFilePermissions(copy, Files.getPosixFilePermissions(entry));
      }
    }
    Files.writeString(
        folder.resolve("rows.jsonl"),
        IntStream.range(0, 100)
            .mapToObj(
                i ->
                    "{\"id\": %d, \"v\": [%d, 50], \"lang\": \"%s\"}"
                        .formatted(i, i, i % 2 == 0 ? "en" : "de"))
            .collect(joining("\n")));
    atlatl("build rows.jsonl index --id id --vector v --payload lang --backend lance");
  }

  @Test
  void searchesWithoutSpark() throws Exception {
    assertThat(atlatl("search index --vector [7,50] -k 1 --format jsonl"))
        .contains("{\"hits\":[{\"id\":7,", "\"payload\":{\"lang\":\"de\"}");
  }

  @Test
  void runsTheJavaReaderExample() throws Exception {
    Path java = Path.of(System.getProperty("java.home"), "bin/java");
    Path example =
        Release.CHECKOUT.resolve("examples/java-reader/src/main/java/example/Similar.java");
    String flags = "@" + HOME + "/bin/jvm.options";

    String output = run(java, flags, "-cp", HOME + "/lib/*", example, "index", "7", "lang == 'en'");

    assertThat(output).containsPattern("\n8 .*lang=en.*\n6 ").doesNotContain("lang=de");
  }

  private static String atlatl(String arguments) throws IOException, InterruptedException {
    return run((Object[]) (HOME + "/bin/atlatl " + arguments).split(" ", -1));
  }

  private static String run(Object... command) throws IOException, InterruptedException {
    return Release.run(folder, Map.of("XDG_CACHE_HOME", folder.toString()), command);
  }
}
