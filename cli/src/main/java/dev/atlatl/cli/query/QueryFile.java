package dev.atlatl.cli.query;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.atlatl.InvalidQueryException;
import dev.atlatl.Query;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.vector.Matrix;
import dev.atlatl.vector.Npy;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.Iterator;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** The queries in a NumPy or JSON Lines file. */
public record QueryFile(String name, Query defaults, IndexSchema schema) {
  private static final int BUFFER_CHARS = 1 << 16;

  /** Lines are read as they are asked for, so there may be any number of them. */
  public Iterator<Query> read(InputStream in) throws IOException {
    if (name.toLowerCase(Locale.ROOT).endsWith(".npy")) {
      Matrix vectors = Npy.read(in.readAllBytes(), name);
      return IntStream.range(0, vectors.rows())
          .mapToObj(row -> defaults.vector(vectors.row(row)))
          .iterator();
    }
    AtomicLong number = new AtomicLong();
    // Latin-1 hands each byte on as it is.
    return new BufferedReader(new InputStreamReader(in, ISO_8859_1), BUFFER_CHARS)
        .lines()
        .peek(line -> number.incrementAndGet())
        .filter(line -> !line.isBlank())
        .map(line -> parse(line.getBytes(ISO_8859_1), number.get()))
        .iterator();
  }

  private Query parse(byte[] line, long number) {
    try {
      return QueryJson.row(line, defaults, schema);
    } catch (InvalidQueryException e) {
      throw new InvalidQueryException(
          "%s, line %d: %s Queries are a .npy file, or JSON Lines with a vector on each line."
              .formatted(name, number, e.getMessage()));
    }
  }
}
