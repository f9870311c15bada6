package dev.atlatl.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * bin/atlatl in a checkout of its own, with stand-ins for Maven and Java that report their calls.
 */
@Timeout(60)
class LauncherTest {
  @TempDir Path folder;
  private Path root;
  private Path link;
  private final Map<String, String> variables = new HashMap<>();

  @BeforeEach
  void makeCheckout() throws IOException {
    root = Files.createDirectory(folder.resolve("my checkout")).toRealPath();
    Stream.of("pom.xml", "cli/pom.xml", "cli/src/main/A.java").forEach(file -> write(file, ""));
    write("bin/jvm.options", "# A comment\n--add-modules=jdk.incubator.vector\n-Dlisted=1\n");
    write(
        "jdk/bin/java",
        """
        #!/bin/sh
        for word; do case $word in
          -XX:DumpLoadedClassList=*) echo "$@" > "${word#*=}" ;;
          -Xshare:dump) dumps=1 ;;
          -XX:SharedArchiveFile=*) test -z "$dumps" || { echo classes > "${word#*=}"; exit; } ;;
        esac; done
        echo "$CLASSPATH"; locale charmap; printf '<%s>' "$@"; exit 3
        """);
    write(
        "jdk/bin/mvn",
        """
        #!/bin/sh
        test -e broken && echo '[ERROR] A.java' && exit 1
        sleep 0.3; echo built >> builds; cd cli/target; touch atlatl-cli-1.0.jar
        printf light.jar > atlatl.classpath; printf spark.jar > spark.classpath
        """);
    Path script = root.resolve("bin/atlatl");
    Files.copy(Path.of("../bin/atlatl"), script, StandardCopyOption.COPY_ATTRIBUTES);
    link = Files.createSymbolicLink(folder.resolve("link"), Path.of("my checkout/bin/atlatl"));
  }

  @Test
  void buildsOnceForTwoCallersAndAgainAfterAChange() throws Exception {
    Process first = start("info");
    Process second = start("build", "a b");
    assertThat(output(first)).contains(":light.jar\n").doesNotContain("spark.jar");
    assertThat(output(second))
        .containsPattern("spark.jar:.*:light.jar\n")
        .endsWith("<-Xmx1g><-Da=*><dev.atlatl.cli.Main><build><a b>");
    assertThat(second.waitFor()).isEqualTo(3);
    output(start("history"));
    assertThat(builds()).hasSize(1);

    Files.delete(root.resolve("cli/src/main/A.java"));
    output(start("info"));
    assertThat(builds()).hasSize(2);
  }

  @Test
  void recoversFromAFailedOrKilledBuild() throws Exception {
    write("broken", "");
    Process failed = start("info");
    assertThat(output(failed)).contains("[ERROR] A.java", "build.log").doesNotContain("Main");
    assertThat(failed.waitFor()).isEqualTo(1);

    Files.delete(root.resolve("broken"));
    Files.createSymbolicLink(root.resolve("cli/target/launcher/lock"), Path.of("" + failed.pid()));
    assertThat(output(start("info"))).contains("Main");
  }

  @Test
  void aReleaseNeedsNoMaven() throws Exception {
    Files.delete(root.resolve("pom.xml"));
    write("lib/atlatl-a.jar", "");
    write("lib/spark/b.jar", "");
    assertThat(output(start("sql")))
        .startsWith(root + "/lib/spark/*:" + root + "/lib/atlatl-a.jar\n");
    assertThat(root.resolve("builds")).doesNotExist();
  }

  @Test
  void onlyCommandsWithSparkAskForIt() throws Exception {
    Files.delete(root.resolve("pom.xml"));
    write("lib/atlatl-a.jar", "");

    assertThat(output(start("--version"))).contains("<-Dlisted=1>", "<--version>");
    assertThat(output(start("help", "search"))).contains("Main").doesNotContain("incubator");
    assertThat(output(start("build"))).contains("needs Spark 4");
  }

  @Test
  void classesAreSavedAfterACallThatWorked() throws Exception {
    finish("search", "dev/atlatl/cli/Failures"); // the stand-in lists its arguments
    assertThat(finish("search")).contains("DumpLoadedClassList");
    assertThat(finish("search")).doesNotContain("DumpLoadedClassList");

    while (!finish("search").contains("SharedArchiveFile")) {
      Thread.sleep(20);
    }

    assertThat(finish("search", "s3://bucket/index")).contains("DumpLoadedClassList");
  }

  @ParameterizedTest
  @ValueSource(strings = {"JAVA_OPTS", "JDK_JAVA_OPTIONS", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"})
  void theUsersCollectorIsTheOnlyOne(String variable) throws Exception {
    assertThat(finish("--version")).contains("UseParallelGC");
    variables.put(variable, "-XX:+UseG1GC -Xss2m");
    assertThat(finish("--version")).contains("Main").doesNotContain("UseParallelGC");
  }

  @ParameterizedTest
  @CsvSource({"LC_CTYPE, C", "LC_CTYPE, xx_XX.UTF-8", "LC_TIME, xx_XX.UTF-8"})
  @EnabledOnOs(OS.LINUX)
  void javaGetsALocaleThatReadsOtherScripts(String variable, String locale) throws Exception {
    variables.putAll(Map.of("LC_ALL", "", "LANG", "C.UTF-8", variable, locale));
    assertThat(finish("--version")).contains("\nUTF-8\n").doesNotContain("Cannot set");
  }

  private String finish(String... args) throws Exception {
    Process process = start(args);
    String output = output(process);
    process.waitFor();
    return output;
  }

  private Process start(String... args) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(Stream.of(link.toString()), Stream.of(args)).toList());
    builder.environment().put("JAVA_HOME", root + "/jdk");
    builder.environment().put("XDG_CACHE_HOME", folder + "/cache");
    builder.environment().remove("SPARK_HOME");
    builder.environment().put("JAVA_OPTS", "-Xmx1g -Da=*");
    builder
        .environment()
        .put("PATH", root + "/jdk/bin" + File.pathSeparator + System.getenv("PATH"));
    builder.environment().putAll(variables);
    return builder.directory(folder.toFile()).redirectErrorStream(true).start();
  }

  private static String output(Process process) throws IOException {
    return new String(process.getInputStream().readAllBytes(), UTF_8);
  }

  private List<String> builds() throws IOException {
    return Files.readAllLines(root.resolve("builds"));
  }

  private void write(String name, String text) {
    try {
      Files.createDirectories(root.resolve(name).getParent());
      assertThat(Files.writeString(root.resolve(name), text).toFile().setExecutable(true)).isTrue();
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
