package dev.atlatl.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** Picks the subcommand and turns its outcome into an exit code. */
@Command(
    name = "atlatl",
    description = "Sharded vector indexes, late fetch of heavy columns, and shuffle advice.",
    mixinStandardHelpOptions = true,
    subcommands = CommandLine.HelpCommand.class,
    footer = "%nStart with `atlatl demo`. `atlatl COMMAND --help` shows options and examples.")
public final class Main {
  /** Each has a class of its name. Only the one that is called gets loaded, to start quickly. */
  private static final List<String> COMMANDS =
      List.of(
          "demo",
          "build",
          "search",
          "serve",
          "sql",
          "advise",
          "info",
          "history",
          "verify",
          "publish",
          "rollback",
          "cleanup");

  private Main() {}

  public static void main(String[] args) {
    Logs.toStderr();
    OutputStream stdout = new FileOutputStream(FileDescriptor.out);
    // Libraries that print must not mix their lines into the results.
    System.setOut(System.err);
    System.exit(
        run(new PrintWriter(stdout, false, UTF_8), new PrintWriter(System.err, true, UTF_8), args));
  }

  /** Returns 0 on success, 2 on a wrong call, and 1 otherwise. */
  static int run(PrintWriter stdout, PrintWriter stderr, String... args) {
    CommandLine cli = new CommandLine(new Main());
    boolean named = args.length > 0 && COMMANDS.contains(args[0]);
    for (String name : named ? List.of(args[0]) : COMMANDS) {
      String type = name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1) + "Command";
      cli.addSubcommand(name, Class.forName(Main.class.getModule(), "dev.atlatl.cli." + type));
    }
    cli.getCommandSpec().version("atlatl " + Main.class.getPackage().getImplementationVersion());
    cli.setOut(stdout)
        .setErr(stderr)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setUsageHelpWidth(100)
        .setUsageHelpLongOptionsMaxWidth(30)
        .setParameterExceptionHandler((e, given) -> Failures.wrongCall(e));
    if (args.length == 0) {
      cli.usage(cli.getErr());
      return CommandLine.ExitCode.USAGE;
    }
    int code = cli.execute(args);
    cli.getOut().flush();
    cli.getErr().flush();
    return code;
  }
}
