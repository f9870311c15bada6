package dev.atlatl.bench.wide;

import dev.atlatl.Hit;
import dev.atlatl.IndexReader;
import dev.atlatl.Query;
import dev.atlatl.vector.Matrix;
import dev.atlatl.vector.Npy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Times {@link IndexReader} on one thread. A case takes three arguments: the index, a NumPy file of
 * queries, and k. It prints the milliseconds from opening to the first hits, the queries a second,
 * and their recall.
 */
public final class Searches {
  private static final int RECALL_QUERIES = 300;
  private static final int OPENINGS = 3;
  private static final int TURNS = 6;
  private static final long TURN_NANOS = 300_000_000;

  private Searches() {}

  public static void main(String[] arguments) throws IOException {
    for (int at = 0; at < arguments.length; at += 3) {
      String index = arguments[at];
      Matrix vectors = Npy.read(Files.readAllBytes(Path.of(arguments[at + 1])), arguments[at + 1]);
      int k = Integer.parseInt(arguments[at + 2]);
      List<Query> queries =
          IntStream.range(0, vectors.rows())
              .mapToObj(row -> Query.nearest(vectors.row(row)).k(k))
              .toList();
      try (IndexReader reader = IndexReader.open(index)) {
        double recall = recall(reader, queries.subList(0, RECALL_QUERIES));
        // The first case also waits for the compiler.
        double rate = bestRate(reader, queries, at == 0 ? 3 * TURNS : TURNS);
        double millis = leastMillisToFirstHits(index, queries.get(0));
        System.out.printf(Locale.ROOT, "%.1f\t%,.0f\t%.3f%n", millis, rate, recall);
      }
    }
  }

  private static double recall(IndexReader reader, List<Query> queries) {
    double sum = 0;
    for (Query query : queries) {
      Set<Object> truth = new HashSet<>();
      reader.search(query.exact()).forEach(hit -> truth.add(hit.id()));
      sum += reader.search(query).stream().map(Hit::id).filter(truth::contains).count();
    }
    return sum / queries.size() / queries.get(0).getK();
  }

  private static double bestRate(IndexReader reader, List<Query> queries, int turns) {
    double best = 0;
    for (int turn = 0; turn < turns; turn++) {
      long start = System.nanoTime();
      int done = 0;
      while (System.nanoTime() - start < TURN_NANOS) {
        reader.search(queries.get(done++ % queries.size()));
      }
      best = Math.max(best, done * 1e9 / (double) (System.nanoTime() - start));
    }
    return best;
  }

  private static double leastMillisToFirstHits(String index, Query query) {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < OPENINGS; i++) {
      long start = System.nanoTime();
      try (IndexReader reader = IndexReader.open(index)) {
        reader.search(query);
        least = Math.min(least, System.nanoTime() - start);
      }
    }
    return least / 1e6;
  }
}
