package dev.atlatl.cli.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.atlatl.AtlatlException;
import dev.atlatl.cli.output.Json;
import java.io.IOException;
import java.io.InputStream;

/** What Spark does not find out about a JSON file: its layout, and its first bad line. */
final class JsonFiles {
  private JsonFiles() {}

  static boolean isArray(TableFile file) throws IOException {
    try (InputStream in = file.open()) {
      return new String(in.readNBytes(64), UTF_8).matches("(?s)\\x{FEFF}?\\s*\\[.*");
    }
  }

  /** For after Spark has failed, since its message has neither the file nor the line. */
  static void findFault(TableFile file) throws IOException {
    boolean isArray = isArray(file);
    try (InputStream in = file.open();
        JsonParser json =
            Json.FACTORY
                .rebuild()
                .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                .build()
                .createParser(in)) {
      int line = 1;
      try {
        for (JsonToken first = json.nextToken(); first != null; first = json.nextToken()) {
          line = json.currentTokenLocation().getLineNr();
          json.skipChildren();
          boolean oneLine = json.currentTokenLocation().getLineNr() == line;
          if (!isArray && (first != JsonToken.START_OBJECT || !oneLine)) {
            throw fault(file, line, "this is not a whole object.");
          }
          line++;
        }
      } catch (JsonProcessingException e) {
        throw fault(file, isArray ? json.currentLocation().getLineNr() : line, Json.problem(e));
      }
    }
  }

  private static AtlatlException fault(TableFile file, int line, String problem) {
    return new AtlatlException(
        "%s, line %d: %s JSON Lines has one object on each line.".formatted(file, line, problem));
  }
}
