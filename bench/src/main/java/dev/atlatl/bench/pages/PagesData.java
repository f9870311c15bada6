package dev.atlatl.bench.pages;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;

import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** Pages of one size, made on first use: 1 GB in the cache, or a quarter of that on a store. */
record PagesData(SparkSession spark, Path cache, int valueBytes) {
  private static final String STORE = System.getProperty("store", "");
  private static final long TABLE_BYTES = STORE.isEmpty() ? 1 << 30 : 1 << 28;
  private static final int FILES = 4;
  private static final boolean COMPRESS = Boolean.getBoolean("compress");
  private static final boolean WORDS = Boolean.getBoolean("words");

  Dataset<Row> lance() {
    String folder = STORE.isEmpty() ? cache.toString() : STORE;
    String path = folder + "/" + name() + (COMPRESS ? "-compressed" : "") + ".lance";
    generate().write().format("lance").option("compress", COMPRESS).mode("ignore").save(path);
    return spark.read().format("lance").load(path);
  }

  private String name() {
    return "pages-" + valueBytes + (WORDS ? "-words" : "");
  }

  Dataset<Row> parquet() {
    return parquet(name(), generate());
  }

  /** A label for every twentieth page, at random. */
  Dataset<Row> labels() {
    return parquet(
        "labels-of-" + TABLE_BYTES / valueBytes,
        ids().where("pmod(hash(id), 20) = 0").selectExpr("id", "id % 3 label"));
  }

  private Dataset<Row> parquet(String name, Dataset<Row> rows) {
    Path path = cache.resolve(name + ".parquet");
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
    UDF1<Long, String> html = id -> WORDS ? Text.words(id, length) : Text.random(id, length);
    return ids()
        .selectExpr("id", "int(pmod(hash(id, 1), 50)) site", "xxhash64(id) score")
        .withColumn("html", udf(html, DataTypes.StringType).apply(col("id")));
  }
}
