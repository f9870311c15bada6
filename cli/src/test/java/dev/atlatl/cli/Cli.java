package dev.atlatl.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** One call of the command line, in this JVM. */
public record Cli(int exit, String out, String err) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** An argument that is a list stands for its elements. */
  public static Cli run(Object... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    String[] words =
        Arrays.stream(args)
            .flatMap(arg -> arg instanceof List<?> list ? list.stream() : Stream.of(arg))
            .map(String::valueOf)
            .toArray(String[]::new);
    int exit = Main.run(out, err, words);
    return new Cli(exit, out.toString(UTF_8), err.toString(UTF_8));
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
