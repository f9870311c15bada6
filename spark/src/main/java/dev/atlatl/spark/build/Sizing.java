package dev.atlatl.spark.build;

import dev.atlatl.Sharding;
import dev.atlatl.build.Calibration;
import java.io.Serializable;

/**
 * The shard count and the sample size, where the user left them open.
 *
 * @param cores that the cluster can write shards on at once
 */
record Sizing(int givenShards, int givenSampleSize, int cores) implements Serializable {
  /** With this many sampled rows for each, shards come out within a few percent of each other. */
  static final int SAMPLE_ROWS_PER_SHARD = 1024;

  private static final int LEAST_SAMPLE_ROWS = 8192;
  private static final long MAX_SAMPLE_BYTES = 128L << 20;
  private static final long LARGEST_SHARD_BYTES = 512L << 20;
  private static final long SMALLEST_SHARD_BYTES = 128L << 20;

  int shards(long rows, int dim) {
    double bytes = (double) rows * dim * Float.BYTES;
    double wanted =
        Math.max(
            Math.ceil(bytes / LARGEST_SHARD_BYTES), Math.min(cores, bytes / SMALLEST_SHARD_BYTES));
    return givenShards > 0 ? givenShards : (int) Math.max(1, Math.min(Sharding.MAX_SHARDS, wanted));
  }

  /** The test queries come from the sample too. */
  long sampleRows(long rows, int dim) {
    long wanted =
        givenSampleSize > 0
            ? Math.max(givenSampleSize, Calibration.QUERIES)
            : Math.max(LEAST_SAMPLE_ROWS, (long) SAMPLE_ROWS_PER_SHARD * shards(rows, dim));
    return Math.min(wanted, MAX_SAMPLE_BYTES / (dim * Float.BYTES + 64));
  }
}
