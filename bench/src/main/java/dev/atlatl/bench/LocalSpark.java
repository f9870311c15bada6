package dev.atlatl.bench;

import org.apache.spark.sql.SparkSession;

/** The session that the benchmarks share. */
public final class LocalSpark {
  private LocalSpark() {}

  /** Starts a quiet Spark with Atlatl's rules, on all cores. */
  public static SparkSession start(int shufflePartitionsPerCore) {
    long cores = Runtime.getRuntime().availableProcessors();
    return SparkSession.builder()
        .master("local[*]")
        .config("spark.sql.extensions", "dev.atlatl.spark.AtlatlExtensions")
        .config("spark.ui.enabled", false)
        .config("spark.log.level", "ERROR")
        .config("spark.sql.shuffle.partitions", shufflePartitionsPerCore * cores)
        .getOrCreate();
  }
}
