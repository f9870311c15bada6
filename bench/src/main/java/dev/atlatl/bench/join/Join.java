package dev.atlatl.bench.join;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.xxhash64;

import dev.atlatl.Metric;
import dev.atlatl.Sharding;
import dev.atlatl.bench.LocalSpark;
import dev.atlatl.spark.build.IndexWriter;
import dev.atlatl.spark.join.NearestJoin;
import dev.atlatl.storage.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Holds 20,000 rows of a data set out as queries, and joins them with their 10 nearest among the
 * others. Times run from Parquet to Spark's noop sink, planning included.
 */
public final class Join {
  private static final int QUERIES = 20_000;
  private static final int RECALL_QUERIES = 500;
  private static final int SMALL_SLICE = 10;
  private static final int LARGE_SLICE = 110;
  private static final String BROADCAST = "spark.sql.autoBroadcastJoinThreshold";
  private static final String SETTING = "spark.atlatl.nearestJoin.";

  private final SparkSession spark;
  private final Metric metric;
  private final Path scratch;
  private final Dataset<Row> queries;

  private Join(SparkSession spark, Path dataSet, Path scratch) throws IOException {
    this.spark = spark;
    this.scratch = scratch;
    metric = Metric.named(Files.readString(dataSet.resolve("metric")));
    Dataset<Row> all =
        spark.read().parquet(dataSet.resolve("base.parquet").toString()).select("id", "embedding");
    Dataset<Row> held = all.select("id").orderBy(xxhash64(col("id"))).limit(QUERIES);
    queries = saved("queries", all.join(held, "id"));
    saved("pages", all.join(held, "id", "anti")).createOrReplaceTempView("pages");
  }

  /** The argument is a data set's folder. */
  public static void main(String[] args) throws IOException {
    try (ScratchFolder scratch = ScratchFolder.in(Path.of(System.getProperty("java.io.tmpdir")));
        SparkSession spark = LocalSpark.start(1)) {
      new Join(spark, Path.of(args[0]), scratch.path()).run();
    }
  }

  private void run() {
    String index = scratch.resolve("index").toString();
    IndexWriter.to(index)
        .id("id")
        .vector("embedding")
        .metric(metric)
        .sharding(Sharding.cluster(4))
        .write(spark.table("pages"));
    Supplier<NearestJoin> join = () -> NearestJoin.of(queries, "embedding").index(index);
    Set<Row> truth =
        new HashSet<>(
            pairs(NearestJoin.of(sample(queries), "embedding").index(index).exact().run()));

    double own = sparksOwn();
    System.out.printf("| Join | Seconds | Speed-up | Recall |%n| --- | --- | --- | --- |%n");
    System.out.printf("| Spark's `APPROX NEAREST`, from slices | %.0f | 1 | 1 |%n", own);
    report("`NearestJoin` with an index", () -> join.get().run(), 5, own, truth);
    spark.conf().set(SETTING + "maxIndexBytes", 1);
    report("The same, with queries sent to 4 shards", () -> join.get().run(), 3, own, truth);
    spark.conf().unset(SETTING + "maxIndexBytes");
    report("`APPROX NEAREST` with Atlatl, build included", () -> sql(queries), 1, own, truth);
  }

  /** Two slices tell its fixed cost from that of a query. The faster of its two plans counts. */
  private double sparksOwn() {
    spark.conf().set(SETTING + "rewrite", "off");
    Dataset<Row> small = saved("small", queries.limit(SMALL_SLICE));
    Dataset<Row> large = saved("large", queries.limit(LARGE_SLICE));
    seconds(() -> sql(small));
    spark.conf().set(BROADCAST, -1);
    double cartesian = seconds(() -> sql(small));
    spark.conf().unset(BROADCAST);
    double broadcast = seconds(() -> sql(small));
    if (cartesian < broadcast) {
      spark.conf().set(BROADCAST, -1);
    }
    System.err.printf(
        "Spark, %d queries: %.1f s cartesian, %.1f s broadcast%n",
        SMALL_SLICE, cartesian, broadcast);
    double base = Math.min(cartesian, broadcast);
    double each = (seconds(() -> sql(large)) - base) / (LARGE_SLICE - SMALL_SLICE);
    System.err.printf("Spark, each further query: %.4f s%n", each);
    spark.conf().unset(BROADCAST);
    spark.conf().unset(SETTING + "rewrite");
    return base + each * (QUERIES - SMALL_SLICE);
  }

  private Dataset<Row> sql(Dataset<Row> left) {
    left.createOrReplaceTempView("queries");
    return spark.sql(
        "SELECT q.id, p.id AS match_id FROM queries q JOIN pages p APPROX NEAREST 10 BY "
            + (metric == Metric.L2
                ? "DISTANCE vector_l2_distance"
                : "SIMILARITY vector_cosine_similarity")
            + "(q.embedding, p.embedding)");
  }

  /** The run that measures recall is the warm-up. */
  private void report(
      String name, Supplier<Dataset<Row>> join, int runs, double own, Set<Row> truth) {
    double found = pairs(join.get()).stream().filter(truth::contains).count();
    double[] times = new double[runs];
    Arrays.setAll(times, run -> seconds(join));
    Arrays.sort(times);
    double median = times[runs / 2];
    System.out.printf(
        "| %s | %.2f | %.0f | %.3f |%n", name, median, own / median, found / truth.size());
  }

  private static Dataset<Row> sample(Dataset<Row> rows) {
    return rows.orderBy(xxhash64(col("id"))).limit(RECALL_QUERIES);
  }

  private static List<Row> pairs(Dataset<Row> matches) {
    return matches.select("id", "match_id").collectAsList();
  }

  private static double seconds(Supplier<Dataset<Row>> join) {
    long start = System.nanoTime();
    join.get().select("id", "match_id").write().format("noop").mode("overwrite").save();
    return (System.nanoTime() - start) / 1e9;
  }

  /** As a file for each core. */
  private Dataset<Row> saved(String name, Dataset<Row> rows) {
    String path = scratch.resolve(name).toString();
    rows.repartition(spark.sparkContext().defaultParallelism())
        .write()
        .option("parquet.enable.dictionary", false)
        .parquet(path);
    return spark.read().parquet(path);
  }
}
