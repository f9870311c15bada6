package dev.atlatl.bench.search;

import dev.atlatl.Sharding;
import dev.atlatl.shard.Row;
import dev.atlatl.spark.build.BuildResult;
import dev.atlatl.spark.build.IndexWriter;
import dev.atlatl.testing.TestIndex;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;

/**
 * Times a build. Arguments: data set, index, then a backend, or "encode" for cells without Spark.
 */
public final class AtlatlBuild {
  private AtlatlBuild() {}

  public static void main(String[] arguments) throws IOException {
    DataSet data = new DataSet(Path.of(arguments[0]));
    if (arguments[2].equals("encode")) {
      encode(data, arguments[1]);
    } else {
      withSpark(data, arguments[1], arguments[2]);
    }
  }

  /** One thread trains, encodes and writes one shard, and measures no recall. */
  private static void encode(DataSet data, String index) throws IOException {
    List<float[]> vectors = data.vectors("base");
    List<Row> rows =
        IntStream.range(0, vectors.size())
            .mapToObj(id -> new Row((long) id, vectors.get(id), List.of()))
            .toList();
    TestIndex build =
        TestIndex.of(rows).metric(data.metric()).sharding(Sharding.cluster(1)).queries(0);
    Timing.print(Map.of("seconds", Timing.seconds(() -> build.publish(index))));
  }

  private static void withSpark(DataSet data, String index, String backend) throws IOException {
    try (SparkSession spark =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.ui.enabled", false)
            .config("spark.log.level", "ERROR")
            .getOrCreate()) {
      var rows =
          spark
              .read()
              .parquet(data.folder().resolve("base.parquet").toString())
              .selectExpr("*", "int(" + DataSet.BUCKET_SQL + ") as bucket");
      IndexWriter writer =
          IndexWriter.to(index)
              .id("id")
              .vector("embedding")
              .payload("bucket")
              .metric(data.metric())
              .backend(backend)
              .force(true);
      long start = System.nanoTime();
      BuildResult result = writer.write(rows);
      Timing.print(
          Map.of(
              "seconds",
              (System.nanoTime() - start) / 1e9,
              "stated_recall",
              result.manifest().recall(),
              "shards",
              result.shards().size(),
              "steps",
              result.timings().toString()));
    }
  }
}
