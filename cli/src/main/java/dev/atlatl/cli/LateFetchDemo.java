package dev.atlatl.cli;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import dev.atlatl.cli.output.Bytes;
import dev.atlatl.cli.output.Json;
import dev.atlatl.spark.source.LanceSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** The demo's step that runs one query with and without late fetch. */
final class LateFetchDemo {
  private static final int PAGES = 6000;
  private static final String MODE = "spark.atlatl.lateFetch";
  private static final String QUERY =
      "SELECT /*+ MERGE(labels) */ * FROM pages JOIN labels USING (id) ORDER BY score";

  private LateFetchDemo() {}

  /** Writes demo-html.lance into the folder, tells what happens, and returns the figures. */
  static Map<String, @Nullable Object> run(SparkSession spark, Path folder, Consumer<String> say)
      throws IOException {
    String table = folder.resolve("demo-html.lance").toString();
    UDF1<Long, String> html = LateFetchDemo::html;
    spark
        .range(PAGES)
        .selectExpr("id", "xxhash64(id) AS score")
        .withColumn("html", udf(html, DataTypes.StringType).apply(col("id")))
        .write()
        .format(LanceSource.FORMAT)
        .mode("overwrite")
        .save(table);
    spark.read().format(LanceSource.FORMAT).load(table).createOrReplaceTempView("pages");
    spark.range(0, PAGES, 20).selectExpr("id", "id % 3 AS label").createOrReplaceTempView("labels");
    say.accept(format("%s holds %,d pages of 32 KB. One in 20 has a label.", table, PAGES));
    say.accept(QUERY);

    Map<String, @Nullable Object> figures = Json.object();
    for (String mode : new String[] {"off", "auto"}) {
      spark.conf().set(MODE, mode);
      Measured.Work query = () -> spark.sql(QUERY).write().format("noop").mode("append").save();
      query.run(); // The first run is mostly the JVM warming up.
      Measured measured = Measured.run(spark, query);
      Bytes shuffled = new Bytes(measured.shuffleBytes());
      say.accept(
          format("  late fetch %-4s  %9s shuffled  %.2f s", mode, shuffled, measured.seconds()));
      figures.put(mode, Json.object("shuffle_bytes", shuffled, "seconds", measured.seconds()));
    }
    return figures;
  }

  private static String html(long id) {
    byte[] noise = new byte[24 << 10];
    new SplittableRandom(id).nextBytes(noise);
    return "<img src=\"data:image/png;base64," + Base64.getEncoder().encodeToString(noise) + "\">";
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static String format(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }
}
