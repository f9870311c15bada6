package dev.atlatl.bench.pages;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;

import dev.atlatl.bench.LocalSpark;
import dev.atlatl.spark.fetch.Mode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Prints one part of the benchmark as a Markdown table. */
public final class Pages {
  private static final String PARQUET_BATCH = "spark.sql.parquet.columnarReaderBatchSize";
  private static final String CHOSEN = System.getProperty("queries", ".*");

  private final SparkSession spark;
  private final PagesData data;

  private Pages(PagesData data) {
    this.spark = data.spark();
    this.data = data;
  }

  /** The arguments are a cache folder, a part, and value sizes in bytes. */
  public static void main(String[] args) throws TimeoutException {
    SparkSession spark = LocalSpark.start(4);
    switch (args[1]) {
      case "auto", "always" ->
          heading(
              "Query",
              "Fetched late",
              "Off, s",
              "On, s",
              "Speed-up",
              "Off, shuffled",
              "On, shuffled");
      case "scan" -> heading("Columns", "Parquet, s", "Lance, s", "Speed-up");
      default -> {}
    }
    for (String size : List.of(args).subList(2, args.length)) {
      Pages pages = new Pages(new PagesData(spark, Path.of(args[0]), Integer.parseInt(size)));
      switch (args[1]) {
        case "data" -> pages.makeData();
        case "auto", "always" -> pages.lateFetch(args[1]);
        case "scan" -> pages.scan();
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
    queries.keySet().removeIf(name -> !name.matches(CHOSEN));
    return queries;
  }

  private void lateFetch(String mode) throws TimeoutException {
    for (var query : queries().entrySet()) {
      Supplier<Dataset<Row>> late = with(Mode.KEY, mode, query.getValue());
      List<Timing> timings = time(List.of(with(Mode.KEY, "off", query.getValue()), late));
      Timing off = timings.get(0);
      Timing on = timings.get(1);
      String plan = late.get().queryExecution().optimizedPlan().toString();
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
      if (!columns.matches(CHOSEN)) {
        continue;
      }
      String[] names = columns.split(",", -1);
      int rowBytes = columns.contains("html") ? data.valueBytes() : 1;
      List<Supplier<Dataset<Row>>> sides = new ArrayList<>();
      IntStream.of(256 << 10, 4 << 20)
          .map(bytes -> Math.max(1, Math.min(4096, bytes / rowBytes)))
          .distinct()
          .forEach(rows -> sides.add(with(PARQUET_BATCH, rows, () -> parquet.selectExpr(names))));
      sides.add(() -> lance.selectExpr(names));
      List<Double> seconds = time(sides).stream().map(Timing::seconds).toList();
      double best = Collections.min(seconds.subList(0, sides.size() - 1));
      double ours = seconds.get(sides.size() - 1);
      print("%s | %.3f | %.3f | %.2fx", columns, best, ours, best / ours);
    }
  }

  private Supplier<Dataset<Row>> with(String key, Object value, Supplier<Dataset<Row>> query) {
    return () -> {
      spark.conf().set(key, value.toString());
      return query.get();
    };
  }

  private List<Timing> time(List<Supplier<Dataset<Row>>> queries) throws TimeoutException {
    return Timing.of(spark.sparkContext(), queries);
  }

  private static void heading(String... cells) {
    System.out.println("\n| Value bytes | " + String.join(" | ", cells) + " |");
    System.out.println("| --- ".repeat(cells.length + 1) + "|");
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void print(String format, Object... cells) {
    String row = String.format(Locale.ROOT, format, cells);
    System.out.println("| " + data.valueBytes() + " | " + row + " |");
  }
}
