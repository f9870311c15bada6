package dev.atlatl.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** What the package phase built, and a way to run programs on it. */
final class Release {
  static final String VERSION = System.getProperty("atlatl.version");
  static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();
  static final Path ARCHIVE = CHECKOUT.resolve("release/target/atlatl-" + VERSION + ".zip");
  static final Path JAR = CHECKOUT.resolve("runtime/target/atlatl-runtime-" + VERSION + ".jar");

  private Release() {}

  /** Asserts that the command succeeds in this folder, and gives all that it printed. */
  static String run(Path folder, Map<String, String> environment, Object... command)
      throws IOException, InterruptedException {
    Path log = Files.createTempFile(folder, "output", ".log");
    ProcessBuilder builder =
        new ProcessBuilder(Arrays.stream(command).map(Object::toString).toList())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().putAll(environment);
    Process process = builder.start();
    if (!process.waitFor(20, TimeUnit.MINUTES)) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
    int exit = process.waitFor();
    String output = Files.readString(log);
    assertThat(exit)
        .as("the exit code of %s, which printed:%n%s", builder.command(), output)
        .isZero();
    return output;
  }
}
