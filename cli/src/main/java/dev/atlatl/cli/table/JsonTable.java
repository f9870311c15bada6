package dev.atlatl.cli.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.atlatl.AtlatlException;
import dev.atlatl.cli.output.Json;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StringType;

/** JSON files as a table, with what Spark does not tell: the layout, bad lines and mixed types. */
final class JsonTable {
  private static final int SAMPLE_ROWS = 20;
  private static final String LAYOUT = "Give one object on each line, or one array in each file.";
  private static final JsonFactory LENIENT =
      Json.FACTORY
          .rebuild()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, JsonReadFeature.ALLOW_SINGLE_QUOTES)
          .build();

  private JsonTable() {}

  static Dataset<Row> read(
      SparkSession spark, String[] paths, List<TableFile> files, Consumer<String> notes)
      throws IOException {
    boolean isArray = !files.isEmpty() && isArray(files.get(0));
    Dataset<Row> rows;
    try {
      rows = spark.read().option("mode", "FAILFAST").option("multiLine", isArray).json(paths);
    } catch (Exception e) { // Spark throws checked exceptions that it does not declare
      findFault(files, isArray);
      throw e;
    }
    // Spark reads the first value of a line, or of an array's file, and drops the rest unseen.
    if (isArray) {
      findFault(files, true);
    } else {
      refuseJoinedLines(spark, paths, files);
    }
    if (rows.schema().isEmpty()) {
      throw new AtlatlException(
          (files.isEmpty() ? paths[0] : files.get(0)) + " is empty. It needs an object on a line.");
    }
    for (String name : files.isEmpty() ? Set.<String>of() : firstNumberFields(files.get(0))) {
      if (rows.schema().apply(name).dataType() instanceof StringType) {
        notes.accept(
            "The column '%s' is read as text, because not all its values are numbers."
                .formatted(name));
      }
    }
    return rows;
  }

  /** The fields that hold a number in one of the first rows. */
  private static Set<String> firstNumberFields(TableFile file) throws IOException {
    Set<String> names = new LinkedHashSet<>();
    try (InputStream in = file.open();
        JsonParser json = LENIENT.createParser(in)) {
      for (int rows = 0; rows < SAMPLE_ROWS && json.nextToken() != null; rows++) {
        while (json.isExpectedStartObjectToken() || json.getParsingContext().inObject()) {
          if (json.nextValue().isNumeric()) {
            names.add(json.currentName());
          }
          json.skipChildren();
        }
      }
    } catch (JsonProcessingException sparkTakesMore) {
      // The rows so far are sample enough.
    }
    return names;
  }

  private static boolean isArray(TableFile file) throws IOException {
    try (InputStream in = file.open()) {
      return new String(in.readNBytes(64), UTF_8).matches("(?s)\\x{FEFF}?\\s*\\[.*");
    }
  }

  private static void refuseJoinedLines(SparkSession spark, String[] paths, List<TableFile> files)
      throws IOException {
    FilterFunction<String> isJoined = JsonTable::isJoined;
    List<String> joined = spark.read().textFile(paths).filter(isJoined).takeAsList(1);
    if (!joined.isEmpty()) {
      findFault(files, false);
      throw new AtlatlException(
          "In %s, more follows the first value of the line that begins %.40s. %s"
              .formatted(paths[0], joined.get(0), LAYOUT));
    }
  }

  /** Whether another object follows the line's first value. Spark has parsed that value before. */
  private static boolean isJoined(String line) throws IOException {
    int lastObject = line.lastIndexOf('{');
    if (line.indexOf('{') == lastObject) {
      return false;
    }
    try (JsonParser json = LENIENT.createParser(line.replace('\uFEFF', ' '))) {
      json.nextToken();
      json.skipChildren();
      return json.currentTokenLocation().getCharOffset() < lastObject;
    }
  }

  private static void findFault(List<TableFile> files, boolean isArray) throws IOException {
    for (TableFile file : files) {
      findFault(file, isArray);
    }
  }

  /** Spark's messages have neither the file nor the line. */
  private static void findFault(TableFile file, boolean isArray) throws IOException {
    try (InputStream in = file.open();
        JsonParser json = LENIENT.createParser(in)) {
      int ended = 0;
      try {
        for (JsonToken first = json.nextToken(); first != null; first = json.nextToken()) {
          int line = json.currentTokenLocation().getLineNr();
          if (isArray ? ended > 0 : ended == line) {
            throw fault(file, line, "a second value follows the first.");
          }
          skip(json, file, isArray, line);
          ended = json.currentTokenLocation().getLineNr();
          if (!isArray && (first != JsonToken.START_OBJECT || ended != line)) {
            throw fault(file, line, "this is not a whole object.");
          }
        }
      } catch (JsonProcessingException e) {
        throw fault(file, json.currentLocation().getLineNr(), Json.problem(e));
      }
    }
  }

  /** A line that is cut off shows only where the next one begins, but the fault is its own. */
  private static void skip(JsonParser json, TableFile file, boolean isArray, int line)
      throws IOException {
    try {
      json.skipChildren();
    } catch (JsonProcessingException e) {
      throw fault(file, isArray ? json.currentLocation().getLineNr() : line, Json.problem(e));
    }
  }

  private static AtlatlException fault(TableFile file, int line, String problem) {
    return new AtlatlException("%s, line %d: %s %s".formatted(file, line, problem, LAYOUT));
  }
}
