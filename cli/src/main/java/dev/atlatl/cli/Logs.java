package dev.atlatl.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Where libraries log. This must be settled before the first of them asks for a logger. */
final class Logs {
  private static final String PROVIDER = "slf4j.provider";
  private static final String STDERR_PROVIDER = "org.slf4j.simple.SimpleServiceProvider";
  private static final String FILE = "atlatl.log";

  private Logs() {}

  /** Warnings only, through a logger that starts at once. */
  static void toStderr() {
    System.setProperty("slf4j.internal.verbosity", "WARN");
    System.setProperty(PROVIDER, STDERR_PROVIDER);
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "warn");
    System.getProperties()
        .putIfAbsent("log4j2.configurationFile", "dev/atlatl/cli/log4j2.properties");
  }

  /** For Spark, whose log is long. The system property atlatl.log may name the file. */
  static void toFile(boolean verbose) {
    if (!STDERR_PROVIDER.equals(System.getProperty(PROVIDER))) {
      return; // a program that embeds the commands has its own logging
    }
    System.setProperty(PROVIDER, "org.apache.logging.slf4j.SLF4JServiceProvider");
    System.setProperty("atlatl.log.level", verbose ? "info" : "warn");
    if (file().isEmpty()) {
      try {
        Path file = Files.createTempFile("atlatl-", ".log");
        System.setProperty(FILE, file.toString());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  static Optional<String> file() {
    return Optional.ofNullable(System.getProperty(FILE));
  }
}
