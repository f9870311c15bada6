package dev.atlatl.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;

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
    addVectorModule();
    OutputStream stdout = new FileOutputStream(FileDescriptor.out);
    // Libraries that print must not mix their lines into the results.
    System.setOut(System.err);
    System.exit(
        run(new PrintWriter(stdout, false, UTF_8), new PrintWriter(System.err, true, UTF_8), args));
  }

  /** Returns 0 on success, 2 on a wrong call, and 1 otherwise. */
  static int run(PrintWriter stdout, PrintWriter stderr, String... args) {
    CommandLine cli = new CommandLine(new Main());
    List<String> called = Stream.of(args).dropWhile("help"::equals).limit(1).toList();
    if (!called.isEmpty() && COMMANDS.contains(called.get(0))) {
      cli.addSubcommand(called.get(0), typeOf(called.get(0)));
    } else if (!called.equals(List.of("--version"))) {
      COMMANDS.forEach(name -> cli.addSubcommand(name, outlineOf(name)));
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

  private static Class<?> typeOf(String command) {
    String name = command.substring(0, 1).toUpperCase(Locale.ROOT) + command.substring(1);
    return Class.forName(Main.class.getModule(), "dev.atlatl.cli." + name + "Command");
  }

  /** Enough to list a command, without the Spark that its options may need. */
  private static CommandSpec outlineOf(String command) {
    CommandSpec outline = CommandSpec.create();
    outline.usageMessage().description(typeOf(command).getAnnotation(Command.class).description());
    return outline;
  }

  /**
   * Loads the Vector API as the JDK loads its own late modules. {@code --add-modules} would print a
   * warning, and keep the JVM from reusing its saved module graph.
   */
  private static void addVectorModule() {
    try {
      Class.forName("jdk.internal.module.Modules")
          .getMethod("loadModule", String.class)
          .invoke(null, "jdk.incubator.vector");
    } catch (ReflectiveOperationException notExported) {
      // bin/atlatl exports it to the commands that gain from SIMD. `info` names the kernels.
    }
  }
}
