package dev.atlatl.bench.pages;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;

import dev.atlatl.spark.fetch.LanceTable;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Prints one part of the benchmark as rows of a Markdown table. */
public final class Pages {
  private static final String MODE = "spark.atlatl.lateFetch";

  private final SparkSession spark;
  private final PagesData data;

  private Pages(PagesData data) {
    this.spark = data.spark();
    this.data = data;
  }

  /** The arguments are a cache folder, a part, and value sizes in bytes. */
  public static void main(String[] args) throws TimeoutException {
    SparkSession spark =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.sql.extensions", "dev.atlatl.spark.AtlatlExtensions")
            .config("spark.ui.enabled", false)
            .config("spark.log.level", "ERROR")
            .config("spark.sql.shuffle.partitions", 4L * Runtime.getRuntime().availableProcessors())
            .getOrCreate();
    for (String size : List.of(args).subList(2, args.length)) {
      Pages pages = new Pages(new PagesData(spark, Path.of(args[0]), Integer.parseInt(size)));
      switch (args[1]) {
        case "data" -> pages.makeData();
        case "auto", "always" -> pages.lateFetch(args[1]);
        case "scan" -> pages.scan();
        case "hand" -> pages.byHand();
        default -> throw new IllegalArgumentException("Unknown part " + args[1]);
      }
    }
    spark.stop();
  }

  private void makeData() {
    data.lance();
    data.parquet();
    data.labels();
  }

  private Map<String, Supplier<Dataset<Row>>> queries() {
    Dataset<Row> pages = data.lance();
    Dataset<Row> labels = data.labels();
    String rank = "row_number() over (partition by site order by score)";
    Map<String, Supplier<Dataset<Row>>> queries = new LinkedHashMap<>();
    queries.put("repartition", () -> pages.repartition(8, col("id")));
    queries.put("sort", () -> pages.orderBy("score"));
    queries.put("5% join, shuffled", () -> pages.join(labels.hint("merge"), "id"));
    queries.put("5% join, broadcast", () -> pages.join(labels.hint("broadcast"), "id"));
    queries.put("top 3 per group", () -> pages.withColumn("rank", expr(rank)).where("rank <= 3"));
    queries.put("top 100", () -> pages.orderBy("score").limit(100));
    queries.keySet().removeIf(name -> !name.matches(System.getProperty("queries", ".*")));
    return queries;
  }

  private void lateFetch(String mode) throws TimeoutException {
    for (var query : queries().entrySet()) {
      spark.conf().set(MODE, "off");
      Timing off = time(query.getValue());
      spark.conf().set(MODE, mode);
      Timing on = time(query.getValue());
      String plan = query.getValue().get().queryExecution().optimizedPlan().toString();
      print(
          "%s | %s | %.3f | %.3f | %.2fx | %,d | %,d",
          query.getKey(),
          plan.contains("LateFetch") ? "yes" : "no",
          off.seconds(),
          on.seconds(),
          off.seconds() / on.seconds(),
          off.shuffleBytes(),
          on.shuffleBytes());
    }
  }

  /** Parquet gets its best batch size; with large values, Spark's default runs out of memory. */
  private void scan() throws TimeoutException {
    Dataset<Row> parquet = data.parquet();
    Dataset<Row> lance = data.lance();
    for (String columns : List.of("id,site,score,html", "id,site,score")) {
      String[] names = columns.split(",", -1);
      int rowBytes = columns.contains("html") ? data.valueBytes() : 1;
      double best = Double.MAX_VALUE;
      for (int bytes : new int[] {256 << 10, 4 << 20}) {
        int rows = Math.max(1, Math.min(4096, bytes / rowBytes));
        spark.conf().set("spark.sql.parquet.columnarReaderBatchSize", rows);
        best = Math.min(best, time(() -> parquet.selectExpr(names)).seconds());
      }
      double ours = time(() -> lance.selectExpr(names)).seconds();
      print("%s | %.3f | %.3f | %.2fx", columns, best, ours, best / ours);
    }
  }

  private void byHand() throws TimeoutException {
    LanceTable table = LanceTable.open(spark, data.lancePath());
    for (int every : new int[] {20, 1}) {
      String wanted = "pmod(hash(id), " + every + ") = 0";
      Timing ours = time(() -> table.fetch(table.read("id", "site").where(wanted), "html"));
      print("Atlatl | %d%% | %.3f", 100 / every, ours.seconds());
    }
  }

  private Timing time(Supplier<Dataset<Row>> query) throws TimeoutException {
    return Timing.of(spark.sparkContext(), query);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void print(String format, Object... cells) {
    String row = String.format(Locale.ROOT, format, cells);
    System.out.println("| " + data.valueBytes() + " | " + row + " |");
  }
}
