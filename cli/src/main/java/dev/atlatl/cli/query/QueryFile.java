package dev.atlatl.cli.query;

import dev.atlatl.InvalidQueryException;
import dev.atlatl.Query;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.vector.Matrix;
import dev.atlatl.vector.Npy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The queries in a NumPy or JSON Lines file. */
public final class QueryFile {
  private QueryFile() {}

  public static List<Query> read(byte[] bytes, String name, Query defaults, IndexSchema schema) {
    if (name.toLowerCase(Locale.ROOT).endsWith(".npy")) {
      Matrix vectors = Npy.read(bytes, name);
      return IntStream.range(0, vectors.rows())
          .mapToObj(row -> defaults.vector(vectors.row(row)))
          .toList();
    }
    List<Query> queries = new ArrayList<>();
    for (int start = 0, end = 0, line = 1; start < bytes.length; start = ++end, line++) {
      boolean blank = true;
      for (; end < bytes.length && bytes[end] != '\n'; end++) {
        blank &= Character.isWhitespace(bytes[end]);
      }
      try {
        if (!blank) {
          queries.add(QueryJson.row(Arrays.copyOfRange(bytes, start, end), defaults, schema));
        }
      } catch (InvalidQueryException e) {
        throw new InvalidQueryException(
            "%s, line %d: %s Queries are a .npy file, or JSON Lines with a vector on each line."
                .formatted(name, line, e.getMessage()));
      }
    }
    return queries;
  }
}
