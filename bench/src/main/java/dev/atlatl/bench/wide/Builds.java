package dev.atlatl.bench.wide;

import dev.atlatl.Metric;
import dev.atlatl.Sharding;
import dev.atlatl.spark.build.IndexWriter;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Builds indexes in one session, and prints the seconds of each. An index takes five arguments: its
 * Parquet file, its folder, the metric, the backend, and the shards or 0 for the default.
 */
public final class Builds {
  private Builds() {}

  public static void main(String[] arguments) throws IOException {
    SparkSession.Builder local =
        SparkSession.builder().master("local[*]").config("spark.ui.enabled", false);
    try (SparkSession spark = local.config("spark.log.level", "ERROR").getOrCreate()) {
      for (int at = 0; at < arguments.length; at += 5) {
        Dataset<Row> rows = spark.read().parquet(arguments[at]);
        IndexWriter writer =
            IndexWriter.to(arguments[at + 1])
                .id("id")
                .vector("embedding")
                .payload(Arrays.asList(rows.drop("id", "embedding").columns()))
                .metric(Metric.named(arguments[at + 2]))
                .backend(arguments[at + 3]);
        int shards = Integer.parseInt(arguments[at + 4]);
        if (shards > 0) {
          writer.sharding(Sharding.cluster(shards));
        }
        long start = System.nanoTime();
        writer.write(rows);
        System.out.printf(Locale.ROOT, "%.1f%n", (System.nanoTime() - start) / 1e9);
      }
    }
  }
}
