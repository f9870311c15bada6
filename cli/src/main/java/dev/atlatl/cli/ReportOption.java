package dev.atlatl.cli;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.spark.advisor.Advice;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin for the commands that can write the advisor's page. */
final class ReportOption {
  @Option(
      names = "--report",
      order = 10,
      paramLabel = "FILE.html",
      description = "Also write a page that draws each plan and explains its shuffles.")
  private @Nullable Path file;

  boolean isWanted() {
    return file != null;
  }

  /** Refuses a file that holds something other than a page. */
  void check() {
    if (file != null && Files.exists(file) && !file.toString().matches("(?is).*\\.html?")) {
      throw new ConfigValidationException(
          "--report would overwrite " + file + ". Name a file that ends in .html.");
    }
  }

  void write(Advice advice, PrintWriter err) {
    if (file != null) {
      check(); // again, since the command may have written its rows there
      advice.writeHtml(file);
      err.println("Wrote " + file);
    }
  }
}
