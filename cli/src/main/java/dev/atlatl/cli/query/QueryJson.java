package dev.atlatl.cli.query;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.atlatl.InvalidQueryException;
import dev.atlatl.Query;
import dev.atlatl.cli.output.Json;
import dev.atlatl.schema.IndexSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One JSON object that asks for a search. Reading it overwrites some of its bytes. */
public final class QueryJson {
  private static final String FIELDS =
      "vector, vectors, like, k, filter, context, all_contexts, recall, exact, max_distance,"
          + " probes, shards and payload";
  private static final Set<String> ROW_FIELDS = Set.of("vector", "k", "filter", "context");
  private static final byte[] RESUME = "{\"\":0".getBytes(US_ASCII);

  /** The queries of a request: one, unless it gave "vectors". */
  public record Search(List<Query> queries, boolean isBatch) {}

  private final byte[] bytes;
  private final IndexSchema schema;
  private final int maxBatch;
  private final boolean isRow;
  private JsonParser json;
  private int offset;
  private Query query;
  private @Nullable List<float[]> vectors;
  private boolean isBatch;
  private @Nullable String like;
  private boolean exact;
  private int targets;

  private QueryJson(byte[] bytes, Query defaults, IndexSchema schema, int maxBatch, boolean isRow)
      throws IOException {
    this.bytes = bytes;
    this.query = defaults;
    this.schema = schema;
    this.maxBatch = maxBatch;
    this.isRow = isRow;
    json = Json.FACTORY.createParser(bytes);
  }

  /** The body of an HTTP request. Unknown fields are refused. */
  public static Search request(byte[] bytes, IndexSchema schema, int maxBatch) {
    return read(bytes, Query.nearest(new float[0]), schema, maxBatch, false);
  }

  /** A line of a file: a vector, or an object with one. Fields of no meaning here are skipped. */
  public static Query row(byte[] bytes, Query defaults, IndexSchema schema) {
    return read(bytes, defaults, schema, 1, true).queries.get(0);
  }

  private static Search read(
      byte[] bytes, Query defaults, IndexSchema schema, int maxBatch, boolean isRow) {
    try {
      return new QueryJson(bytes, defaults, schema, maxBatch, isRow).read();
    } catch (JsonProcessingException e) {
      throw new InvalidQueryException("This is not valid JSON: " + Json.problem(e));
    } catch (IOException e) {
      throw new InvalidQueryException("The JSON must be in UTF-8.");
    }
  }

  private Search read() throws IOException {
    try {
      JsonToken first = json.nextToken();
      if (isRow && first == JsonToken.START_ARRAY) {
        VectorScanner scanner = scanner();
        float[] vector = scanner.vector();
        String rest =
            new String(bytes, scanner.position(), bytes.length - scanner.position(), US_ASCII);
        require(rest.isBlank(), "There is more after the vector.");
        return new Search(List.of(query.vector(vector)), false);
      }
      require(
          first == JsonToken.START_OBJECT, "Give a JSON object, such as {\"vector\": [0.1, 0.2]}.");
      Set<String> seen = new HashSet<>();
      for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
        if (!seen.add(name)) {
          throw new InvalidQueryException("\"" + name + "\" is given twice.");
        }
        readField(name);
      }
      require(json.nextToken() == null, "There is more after the JSON object.");
    } finally {
      json.close();
    }
    require(
        targets == 1 || !isRow, "Give one field \"vector\", or one named as the index's vectors.");
    require(targets == 1, "Give exactly one of \"vector\", \"vectors\" and \"like\".");
    if (like != null && query.getLike() == null) {
      // Such a query starts from its id, so the settings are read again on top of that.
      return new QueryJson(bytes, Query.like(like), schema, maxBatch, false).read();
    }
    query = exact ? query.exact() : query;
    if (vectors == null) {
      return new Search(List.of(query), false);
    }
    List<Query> queries = new ArrayList<>(vectors.size());
    vectors.forEach(vector -> queries.add(query.vector(vector)));
    return new Search(queries, isBatch);
  }

  private void readField(String name) throws IOException {
    if (json.nextToken() == JsonToken.VALUE_NULL) {
      return;
    }
    boolean isColumn = isRow && (name.equals(schema.vector()) || name.equals("embedding"));
    if (isRow && !isColumn && !ROW_FIELDS.contains(name)) {
      json.skipChildren();
      return;
    }
    switch (isColumn ? "vector" : name) {
      case "vector" -> readVectors(false);
      case "vectors" -> readVectors(true);
      case "like" -> {
        expect(json.currentToken().isScalarValue(), name, "an id");
        like = json.getText();
        targets++;
      }
      case "k" -> query = query.k(integer(name));
      case "filter" -> {
        String cel = text(name);
        query = cel.isBlank() ? query : query.filter(cel);
      }
      case "context" -> query = query.context(context());
      case "all_contexts" -> query = flag(name) ? query.allContexts() : query;
      case "recall" -> query = query.recall(number(name));
      case "exact" -> exact = flag(name);
      case "max_distance" -> query = query.maxDistance(number(name));
      case "probes" -> query = query.probes(integer(name));
      case "shards" -> query = query.shards(shards());
      case "payload" -> query = query.payload(columns());
      default ->
          throw new InvalidQueryException("Unknown field \"" + name + "\". Use " + FIELDS + ".");
    }
  }

  /** Jackson cannot skip bytes, so a new parser takes over after the array. */
  private void readVectors(boolean batch) throws IOException {
    VectorScanner scanner = scanner();
    vectors = batch ? scanner.vectors(maxBatch) : List.of(scanner.vector());
    isBatch = batch;
    targets++;
    offset = scanner.position() - RESUME.length;
    System.arraycopy(RESUME, 0, bytes, offset, RESUME.length);
    json.close();
    json = Json.FACTORY.createParser(bytes, offset, bytes.length - offset);
    json.nextToken();
    json.nextToken();
    json.nextToken();
  }

  private VectorScanner scanner() {
    long start = json.currentTokenLocation().getByteOffset();
    require(start >= 0, "The JSON must be in UTF-8.");
    return new VectorScanner(bytes, offset + (int) start, bytes.length, schema.dim());
  }

  private Map<String, @Nullable Object> context() throws IOException {
    expect(json.isExpectedStartObjectToken(), "context", "an object");
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      JsonToken token = json.nextToken();
      expect(token.isScalarValue() && !values.containsKey(name), name, "one plain value");
      values.put(name, token == JsonToken.VALUE_NULL ? null : json.getText());
    }
    return values;
  }

  private int[] shards() throws IOException {
    expect(json.isExpectedStartArrayToken(), "shards", "an array");
    IntStream.Builder shards = IntStream.builder();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      shards.add(integer("shards"));
    }
    return shards.build().toArray();
  }

  private String[] columns() throws IOException {
    expect(json.isExpectedStartArrayToken(), "payload", "an array of column names");
    Set<String> columns = new LinkedHashSet<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      columns.add(text("payload"));
    }
    return columns.toArray(String[]::new);
  }

  private int integer(String name) throws IOException {
    double value = number(name);
    expect(value == (int) value, name, "a whole number under 2^31");
    return (int) value;
  }

  private double number(String name) throws IOException {
    expect(json.currentToken().isNumeric(), name, "a number");
    return json.getDoubleValue();
  }

  private String text(String name) throws IOException {
    expect(json.hasToken(JsonToken.VALUE_STRING), name, "a string");
    return json.getText();
  }

  private boolean flag(String name) throws IOException {
    expect(json.currentToken().isBoolean(), name, "true or false");
    return json.getBooleanValue();
  }

  private static void expect(boolean condition, String name, String kind) {
    if (!condition) {
      throw new InvalidQueryException("\"" + name + "\" takes " + kind + ".");
    }
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new InvalidQueryException(problem);
    }
  }
}
