package dev.atlatl.bench.pages;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/**
 * 1 GB of pages of one size, made on first use. The HTML is random text, which barely compresses.
 */
record PagesData(SparkSession spark, Path cache, int valueBytes) {
  private static final long TABLE_BYTES = 1 << 30;
  private static final int FILES = 4;
  private static final boolean COMPRESS = Boolean.getBoolean("compress");

  String lancePath() {
    Path path = cache.resolve("pages-" + valueBytes + (COMPRESS ? "-compressed" : "") + ".lance");
    if (!Files.exists(path.resolve("_versions"))) {
      generate().write().format("lance").option("compress", COMPRESS).save(path.toString());
    }
    return path.toString();
  }

  Dataset<Row> lance() {
    return spark.read().format("lance").load(lancePath());
  }

  Dataset<Row> parquet() {
    return parquet("pages", generate());
  }

  /** A label for every twentieth page, at random. */
  Dataset<Row> labels() {
    return parquet(
        "labels", ids().where("pmod(hash(id), 20) = 0").selectExpr("id", "id % 3 label"));
  }

  private Dataset<Row> parquet(String name, Dataset<Row> rows) {
    Path path = cache.resolve(name + "-" + valueBytes + ".parquet");
    if (!Files.exists(path.resolve("_SUCCESS"))) {
      rows.write().mode("overwrite").parquet(path.toString());
    }
    return spark.read().parquet(path.toString());
  }

  private Dataset<Long> ids() {
    return spark.range(0, TABLE_BYTES / valueBytes, 1, FILES);
  }

  private Dataset<Row> generate() {
    int length = valueBytes;
    UDF1<Long, String> html = id -> text(id, length);
    return ids()
        .selectExpr("id", "int(pmod(hash(id, 1), 50)) site", "xxhash64(id) score")
        .withColumn("html", udf(html, DataTypes.StringType).apply(col("id")));
  }

  private static String text(long seed, int length) {
    byte[] letters = new byte[length];
    new SplittableRandom(seed).nextBytes(letters);
    for (int i = 0; i < length; i++) {
      letters[i] = (byte) ('!' + Byte.toUnsignedInt(letters[i]) * 94 / 256);
    }
    return new String(letters, ISO_8859_1);
  }
}
