package dev.atlatl.spark.build;

import dev.atlatl.routing.Census;
import dev.atlatl.routing.RoutingPlan;
import dev.atlatl.vector.Matrix;
import java.util.Arrays;
import java.util.List;

/** Trains the router of a strategy that routes by the vector. */
final class RouterTraining {
  private RouterTraining() {}

  static RoutingPlan run(
      StableInput input, CheckedInput checked, Sizing sizing, BuildOptions options) {
    RowReader reader = checked.reader();
    long rows = checked.survey().validRows;
    int shards = sizing.shards(rows, reader.schema().dim());
    List<float[]> sample =
        checked.sample(options.sampleSize > 0 ? options.sampleSize : Integer.MAX_VALUE);
    boolean enough =
        sample.size() >= Math.min(rows, (long) shards * Sizing.SAMPLE_ROWS_PER_SHARD / 2);
    Census census =
        centroids ->
            enough
                ? Census.of(sample.iterator(), centroids, options.metric)
                : countAll(input, reader, centroids);
    return RoutingPlan.train(
        options.sharding, shards, sample, census, reader.schema(), options.seed);
  }

  /** For a sample too thin to make shards even. */
  private static long[] countAll(StableInput input, RowReader reader, Matrix centroids) {
    Shared<Matrix> shared = Shared.of(input.rows().sparkSession().sparkContext(), centroids);
    return input
        .firstColumns(reader.keyedColumns())
        .flatMap(row -> reader.ifValid(row).map(RowReader.Keyed::vector).stream().iterator())
        .mapPartitions(
            vectors ->
                List.of(Census.of(vectors, shared.unpack(), reader.schema().metric())).iterator())
        .reduce(
            (sums, more) -> {
              Arrays.setAll(sums, i -> sums[i] + more[i]);
              return sums;
            });
  }
}
