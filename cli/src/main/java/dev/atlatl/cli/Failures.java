package dev.atlatl.cli;

import dev.atlatl.AtlatlException;
import dev.atlatl.ConfigValidationException;
import dev.atlatl.InvalidQueryException;
import java.io.PrintWriter;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ParameterException;

/** What the user reads when a command fails, and its exit code. */
final class Failures {
  private static final int MAX_CAUSES = 20;
  private static final int MAX_LINES = 8;

  private Failures() {}

  static int wrongCall(ParameterException e) {
    CommandLine command = e.getCommandLine();
    PrintWriter err = command.getErr();
    err.println("Error: " + brief(e).replaceFirst("^Error: ", ""));
    CommandLine.UnmatchedArgumentException.printSuggestions(e, err);
    err.println("See `" + command.getCommandSpec().qualifiedName() + " --help`.");
    return ExitCode.USAGE;
  }

  static int report(Throwable failure, boolean verbose, PrintWriter err) {
    if (verbose) {
      failure.printStackTrace(err);
    }
    List<Throwable> chain =
        Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES).toList();
    for (Throwable cause : chain) {
      if (cause instanceof AtlatlException || isSqlMistake(cause)) {
        err.println(
            "Error: " + (cause instanceof AtlatlException ? cause.getMessage() : brief(cause)));
        boolean wrongCall =
            cause instanceof ConfigValidationException
                || cause instanceof InvalidQueryException
                || isSqlMistake(cause);
        return wrongCall ? ExitCode.USAGE : ExitCode.SOFTWARE;
      }
    }
    Throwable root = chain.get(chain.size() - 1);
    String outer = brief(failure);
    String inner = brief(root);
    err.println("Error: " + (outer.contains(inner) ? outer : outer + "\nCause: " + inner));
    if (!verbose) {
      err.println(
          "--verbose shows the stack trace."
              + Logs.file().map(file -> " Spark's log is " + file).orElse(""));
    }
    return ExitCode.SOFTWARE;
  }

  /** By name, because Spark may not be on the class path. */
  private static boolean isSqlMistake(Throwable failure) {
    return Stream.<Class<?>>iterate(failure.getClass(), Objects::nonNull, Class::getSuperclass)
        .anyMatch(type -> type.getName().equals("org.apache.spark.sql.AnalysisException"));
  }

  /** Spark puts stack traces and plans into its messages. */
  private static String brief(Throwable failure) {
    if (failure instanceof OutOfMemoryError) {
      return "Java ran out of memory. Give it more, such as with JAVA_OPTS=-Xmx8g.";
    } else if (failure instanceof NoSuchFileException missing) {
      return missing.getFile() + " does not exist.";
    } else if (failure instanceof AccessDeniedException denied) {
      return "No permission for " + denied.getFile() + ".";
    }
    String message = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    return String.join(
        "\n",
        message
            .replaceFirst("(?s);\n.*", "")
            .strip()
            .lines()
            .takeWhile(line -> !line.startsWith("\tat "))
            .limit(MAX_LINES)
            .toList());
  }
}
