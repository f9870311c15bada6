import static org.apache.spark.sql.functions.avg;
import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.desc;
import static org.apache.spark.sql.functions.length;
import static org.apache.spark.sql.functions.max;

import dev.atlatl.spark.advisor.Advice;
import dev.atlatl.spark.advisor.Advisor;
import dev.atlatl.spark.advisor.Recording;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** One slow job, made faster in three steps. docs/faster-job.md walks through it. */
public final class FasterJob {
  private static final List<String> STEPS = List.of("slow", "narrow", "broadcast", "cache");

  public static void main(String[] args) {
    SparkSession spark =
        SparkSession.builder().master("local[2]").appName("faster-job").getOrCreate();
    spark.sparkContext().setLogLevel("ERROR");
    run(spark, Path.of(args.length > 0 ? args[0] : "faster-job"), 200_000);
    spark.stop();
  }

  /** Runs each version of the job, checks its answers, and writes its report into the folder. */
  public static List<Advice> run(SparkSession spark, Path folder, long rows) {
    Dataset<Row> visits = visits(spark, folder, rows);
    Dataset<Row> sites = sites(spark);
    List<Advice> reports = new ArrayList<>();
    List<Row> expected = null;
    for (int step = 0; step < STEPS.size(); step++) {
      try (Recording recording = Advisor.record(spark)) {
        List<Row> answers = job(visits, sites, step >= 1, step >= 2, step >= 3);
        if (expected != null && !answers.equals(expected)) {
          throw new IllegalStateException("The answers changed at " + STEPS.get(step));
        }
        expected = answers;
        Advice advice = recording.advice();
        advice.writeHtml(folder.resolve(STEPS.get(step) + ".html"));
        System.out.printf("== %s: %,d bytes%n%s%n", STEPS.get(step), advice.shuffleBytes(), advice);
        reports.add(advice);
      }
    }
    return reports;
  }

  static List<Row> job(
      Dataset<Row> visits, Dataset<Row> sites, boolean narrow, boolean broadcast, boolean cache) {
    Column size = length(col("body"));
    if (narrow) {
      visits = visits.withColumn("size", size).drop("body");
      size = col("size");
    }
    Dataset<Row> daily =
        visits
            .join(broadcast ? broadcast(sites) : sites, "site_id")
            .groupBy("country", "day")
            .agg(avg(size).as("size"));
    if (cache) {
      daily = daily.cache();
    }

    List<Row> answers = new ArrayList<>();
    answers.addAll(daily.orderBy(desc("size"), col("country"), col("day")).takeAsList(10));
    answers.addAll(daily.where("country = 'c7'").orderBy("day").takeAsList(365));
    answers.addAll(daily.agg(max("size")).collectAsList());
    daily.unpersist();
    return answers;
  }

  private static Dataset<Row> visits(SparkSession spark, Path folder, long rows) {
    String path = folder.resolve("visits").toString();
    spark
        .range(0, rows, 1, 4)
        .selectExpr(
            "pmod(xxhash64(id), 1000) AS site_id",
            "int(id % 365) AS day",
            "array_join(transform(sequence(0, int(id % 7)), i -> sha2(string(8 * id + i), 256)), '')"
                + " AS body")
        .write()
        .mode("overwrite")
        .parquet(path);
    return spark.read().parquet(path);
  }

  /** Spark cannot tell the size of rows from an RDD or a JDBC table. */
  private static Dataset<Row> sites(SparkSession spark) {
    Dataset<Row> rows =
        spark.range(1000).selectExpr("id AS site_id", "concat('c', id % 50) AS country");
    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    return spark.createDataFrame(context.parallelize(rows.collectAsList()), rows.schema());
  }
}
