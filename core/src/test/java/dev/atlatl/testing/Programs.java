package dev.atlatl.testing;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Programs that only some tests need. Without one such a test is skipped, but in CI it fails. */
public final class Programs {
  private Programs() {}

  /** Finds a program on the PATH. */
  public static Path require(String name) {
    return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> Path.of(folder, name))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseGet(() -> missing(name + " is not on the PATH"));
  }

  /** Finds the file or folder that an environment variable names. */
  public static Path named(String variable) {
    String path = System.getenv(variable);
    return path == null ? missing(variable + " is not set") : Path.of(path);
  }

  /** A Python with pylance and sqlite-vec. */
  public static Path python() {
    return named("ATLATL_TEST_PYTHON");
  }

  private static Path missing(String reason) {
    return System.getenv("CI") == null ? abort(reason) : fail(reason);
  }
}
