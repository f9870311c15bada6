package dev.atlatl.bench.search;

import dev.atlatl.IndexReader;
import dev.atlatl.Query;
import dev.atlatl.vector.Matrix;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

/**
 * Times an index through the public API. Arguments: data set, index, then
 * recalls|filters|usual|wide.
 */
public final class AtlatlSearch {
  private static final List<Double> TARGETS = List.of(0.95, 0.9, 0.99);

  private final DataSet data;
  private final IndexReader index;
  private final List<float[]> vectors;

  private AtlatlSearch(DataSet data, IndexReader index) throws IOException {
    this.data = data;
    this.index = index;
    vectors = data.vectors("queries");
  }

  public static void main(String[] arguments) throws IOException {
    try (IndexReader index = IndexReader.open(arguments[1])) {
      AtlatlSearch bench = new AtlatlSearch(new DataSet(Path.of(arguments[0])), index);
      switch (arguments[2]) {
        case "recalls" -> bench.recalls();
        case "filters" -> bench.filters();
        case "usual" -> bench.usual();
        default -> bench.wide();
      }
    }
  }

  private void recalls() throws IOException {
    List<List<Query>> byTarget =
        TARGETS.stream().map(target -> queries(query -> query.recall(target))).toList();
    // On one core the compiler shares its time with the searches, and each new path restarts it.
    Timing.warmUp(
        () ->
            byTarget.forEach(
                queries -> {
                  pass(queries).run();
                  index.search(queries);
                }),
        7);
    for (int i = 0; i < TARGETS.size(); i++) {
      double target = TARGETS.get(i);
      List<Query> queries = byTarget.get(i);
      Timing.print(
          Map.of(
              "target",
              target,
              "recall",
              recall(queries, data.truth(DataSet.ALL_BUCKETS)),
              "single",
              Timing.perSecond(queries.size(), pass(queries)),
              "batch",
              Timing.perSecond(queries.size(), () -> index.search(queries)),
              "setting",
              IndexReader.kernels()));
    }
  }

  private void usual() {
    List<Query> queries = queries(query -> query);
    Timing.warmUp(pass(queries), 4);
    Timing.print(
        Map.of(
            "single",
            Timing.perSecond(queries.size(), pass(queries)),
            "setting",
            IndexReader.kernels()));
  }

  private void filters() throws IOException {
    for (int buckets : DataSet.BUCKETS) {
      Matrix truth = data.truth(buckets);
      List<Query> queries =
          queries(query -> query.filter("bucket < " + buckets)).subList(0, truth.rows());
      Timing.warmUp(pass(queries), 3);
      Timing.print(
          Map.of(
              "buckets",
              buckets,
              "recall",
              recall(queries, truth),
              "single",
              Timing.perSecond(queries.size(), pass(queries))));
    }
  }

  /** Other k, queries unlike the data, and two threads. */
  private void wide() throws IOException {
    List<Query> usual = queries(query -> query);
    Runnable pass = pass(usual);
    Timing.warmUp(pass, 4);
    Runnable five = () -> List.of(1, 2, 3, 4, 5).forEach(unused -> pass.run());
    double one = Timing.perSecond(5 * usual.size(), five);
    double two =
        Timing.perSecond(
            10 * usual.size(),
            () -> {
              CompletableFuture<Void> other = CompletableFuture.runAsync(five);
              five.run();
              other.join();
            });
    Timing.print(Map.of("case", "two threads", "single", two, "speed_up", two / one));
    for (int k : List.of(1, 100, 1000)) {
      againstExact("k = " + k, queries(query -> query.k(k)).subList(0, 200));
    }
    againstExact(
        "unlike the data",
        data.vectors("unlike").stream().map(vector -> Query.nearest(vector).payload()).toList());
  }

  private void againstExact(String name, List<Query> queries) {
    Matrix truth = new Matrix(queries.size(), queries.get(0).getK());
    var exact = index.search(queries.stream().map(Query::exact).toList());
    for (int i = 0; i < truth.values().length; i++) {
      truth.values()[i] =
          ((Long) exact.get(i / truth.dim()).get(i % truth.dim()).id()).floatValue();
    }
    Timing.warmUp(pass(queries), 0.5);
    Timing.print(
        Map.of(
            "case",
            name,
            "recall",
            recall(queries, truth),
            "single",
            Timing.perSecond(queries.size(), pass(queries))));
  }

  /** Like the peers, they ask for ids and distances alone. */
  private List<Query> queries(UnaryOperator<Query> settings) {
    return vectors.stream().map(vector -> settings.apply(Query.nearest(vector).payload())).toList();
  }

  private Runnable pass(List<Query> queries) {
    return () -> queries.forEach(index::search);
  }

  private double recall(List<Query> queries, Matrix truth) {
    return Timing.recall(
        truth,
        queries.get(0).getK(),
        query ->
            index.search(queries.get(query)).stream().mapToLong(hit -> (Long) hit.id()).toArray());
  }
}
