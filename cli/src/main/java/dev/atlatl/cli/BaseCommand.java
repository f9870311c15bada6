package dev.atlatl.cli;

import dev.atlatl.cli.output.Format;
import dev.atlatl.cli.output.Output;
import dev.atlatl.cli.output.Progress;
import dev.atlatl.storage.StorageOptions;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options, the output and the error handling that all subcommands share. */
@Command(
    sortOptions = false,
    abbreviateSynopsis = true,
    footerHeading = "%nExamples:%n",
    parameterListHeading = "%n",
    optionListHeading = "%n")
abstract class BaseCommand implements Callable<Integer> {
  /** The shared options come last in the help. */
  static final int SHARED = 1000;

  @Spec
  @SuppressWarnings("NullAway.Init")
  private CommandSpec spec;

  @Option(
      names = "--format",
      order = SHARED,
      paramLabel = "FORMAT",
      description = "table (default), json or jsonl.")
  private Format format = Format.TABLE;

  @Option(
      names = "--storage-option",
      order = SHARED + 1,
      paramLabel = "KEY=VALUE",
      description = "For S3, such as endpoint=URL or region=NAME. Repeatable.")
  private Map<String, String> storageOptions = new LinkedHashMap<>();

  @Option(names = "--verbose", order = SHARED + 2, description = "Show stack traces.")
  private boolean verbose;

  @Option(
      names = {"-h", "--help"},
      order = SHARED + 3,
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  /** Does the work. Any exception becomes a message and an exit code. */
  abstract void run() throws Exception;

  @Override
  public final Integer call() {
    try {
      if (spec.mixins().values().stream().anyMatch(m -> m.userObject() instanceof SparkOptions)) {
        Logs.toFile(verbose);
        Logs.file()
            .filter(file -> verbose)
            .ifPresent(file -> err().println("Spark's log: " + file));
      }
      storage();
      run();
      output().flush();
      return ExitCode.OK;
    } catch (ParameterException e) {
      return Failures.wrongCall(e);
    } catch (Exception | OutOfMemoryError | LinkageError e) {
      return Failures.report(e, verbose, err());
    }
  }

  /** Results, on stdout. */
  final Output output() {
    return new Output(spec.commandLine().getOut(), format);
  }

  /** Messages, on stderr. */
  final PrintWriter err() {
    return spec.commandLine().getErr();
  }

  final Progress progress() {
    return new Progress(err(), Boolean.getBoolean("atlatl.terminal"));
  }

  final StorageOptions storage() {
    return StorageOptions.of(storageOptions);
  }

  /** To throw for options that do not fit together. */
  final ParameterException wrongCall(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
