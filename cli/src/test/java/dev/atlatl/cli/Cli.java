package dev.atlatl.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** One call of the command line, in this JVM. */
public record Cli(int exit, String out, String err) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** An argument that is a list stands for its elements. */
  public static Cli run(Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String[] words = words(Arrays.asList(args)).toArray(String[]::new);
    int exit = Main.run(new PrintWriter(out), new PrintWriter(err), words);
    return new Cli(exit, out.toString(), err.toString());
  }

  private static Stream<String> words(Object arg) {
    return arg instanceof List<?> list
        ? list.stream().flatMap(Cli::words)
        : Stream.of(String.valueOf(arg));
  }

  /** Runs it and asserts that it succeeded. */
  public static Cli ok(Object... args) {
    Cli result = run(args);
    assertThat(result.exit).as(result.err).isZero();
    return result;
  }

  public JsonNode json() {
    return parse(out);
  }

  public List<JsonNode> jsonLines() {
    return out.lines().map(Cli::parse).toList();
  }

  public static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (JsonProcessingException e) {
      throw new AssertionError(json, e);
    }
  }
}
