package dev.atlatl.bench.search;

import dev.atlatl.Metric;
import dev.atlatl.vector.Matrix;
import dev.atlatl.vector.Npy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** A folder that bench/data.py made. */
record DataSet(Path folder) {
  /** Filters keep the rows whose bucket is under one of these, out of 1,000. */
  static final List<Integer> BUCKETS = List.of(1, 10, 100, 500);

  static final int ALL_BUCKETS = 1000;

  static final String BUCKET_SQL = "id * 7919 % 1000";

  static int bucket(long id) {
    return (int) (id * 7919 % 1000);
  }

  Metric metric() throws IOException {
    return Metric.named(Files.readString(folder.resolve("metric")));
  }

  Matrix matrix(String name) throws IOException {
    return Npy.read(Files.readAllBytes(folder.resolve(name + ".npy")), name);
  }

  List<float[]> vectors(String name) throws IOException {
    Matrix matrix = matrix(name);
    return IntStream.range(0, matrix.rows()).mapToObj(matrix::row).toList();
  }

  /** The true neighbours among the rows of the first buckets; with all of them, among all rows. */
  Matrix truth(int buckets) throws IOException {
    return matrix(buckets == ALL_BUCKETS ? "truth" : "truth-" + buckets);
  }
}
