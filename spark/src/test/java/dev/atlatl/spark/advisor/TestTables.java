package dev.atlatl.spark.advisor;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Parquet tables for the advisor's tests, each written once per JVM. */
final class TestTables {
  static final Path FOLDER = newFolder();

  private TestTables() {}

  /** 4,000 rows with 2 KB of poorly compressible html, and a short title. */
  static Dataset<Row> pages(SparkSession spark) {
    return table(
        spark,
        "pages",
        () ->
            spark
                .range(0, 4000, 1, 2)
                .selectExpr(
                    "id",
                    "id % 50 AS site",
                    "hash(id) AS score",
                    "md5(string(id)) AS title",
                    text(16) + " AS html"));
  }

  /** 120,000 narrow rows. Nine in ten have customer 0, while the sites are even. */
  static Dataset<Row> orders(SparkSession spark) {
    return table(
        spark,
        "orders",
        () ->
            spark
                .range(0, 120_000, 1, 4)
                .selectExpr(
                    "id",
                    "pmod(xxhash64(id), 50) AS site",
                    "if(id % 10 = 0, id, 0) AS customer",
                    "pmod(xxhash64(id, 1), 1000000000) AS amount",
                    "md5(string(id)) AS code"));
  }

  /** A row for each order. */
  static Dataset<Row> payments(SparkSession spark) {
    return table(
        spark,
        "payments",
        () -> spark.range(0, 120_000, 1, 2).selectExpr("id", "md5(string(-id)) AS receipt"));
  }

  static Dataset<Row> sites(SparkSession spark) {
    return table(
        spark, "sites", () -> spark.range(50).selectExpr("id AS site", "concat('s', id) AS name"));
  }

  /** SQL for a text of 128 hex digits a block that differs for each id. */
  static String text(int blocks) {
    return "array_join(transform(sequence(1, %d), i -> sha2(concat(id, '-', i), 512)), '')"
        .formatted(blocks);
  }

  static Dataset<Row> table(SparkSession spark, String name, Supplier<Dataset<Row>> rows) {
    Path path = FOLDER.resolve(name);
    if (!Files.exists(path)) {
      rows.get().write().parquet(path.toString());
    }
    return spark.read().schema(rows.get().schema()).parquet(path.toString());
  }

  private static Path newFolder() {
    try {
      return Files.createTempDirectory("advisor");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
