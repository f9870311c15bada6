package dev.atlatl.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Runs scripts in the Python of {@link Programs#python}. */
public final class Python {
  private Python() {}

  /** Asserts that the script succeeds, and gives the lines that it printed. */
  public static List<String> run(String script, Object... arguments)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(Programs.python().toString(), "-c", script));
    for (Object argument : arguments) {
      command.add(argument.toString());
    }
    Process python =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    List<String> lines = python.inputReader(UTF_8).lines().toList();
    assertThat(python.waitFor()).as("the exit code of Python").isZero();
    return lines;
  }
}
