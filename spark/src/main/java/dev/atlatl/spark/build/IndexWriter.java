package dev.atlatl.spark.build;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.Metric;
import dev.atlatl.Sharding;
import dev.atlatl.spark.values.VectorReader;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;

/**
 * Builds a snapshot from a DataFrame and publishes it.
 *
 * <pre>{@code
 * BuildResult result = IndexWriter.to("s3://bucket/pages")
 *     .id("id").vector("embedding").payload("title", "lang")
 *     .write(pages);
 * }</pre>
 */
public final class IndexWriter {
  private final String location;
  private final BuildOptions options = new BuildOptions();

  private IndexWriter(String location) {
    this.location = location;
  }

  /** The index is a folder or an {@code s3://} prefix. */
  public static IndexWriter to(String location) {
    return new IndexWriter(location);
  }

  /** A column of integers or strings, unique within a context. */
  public IndexWriter id(String column) {
    options.id = column;
    return this;
  }

  public IndexWriter vector(String column) {
    options.vector = column;
    return this;
  }

  /** The columns that hits carry, and that filters can test. */
  public IndexWriter payload(String... columns) {
    return payload(List.of(columns));
  }

  public IndexWriter payload(List<String> columns) {
    options.payload = List.copyOf(columns);
    return this;
  }

  /** The default is cosine. */
  public IndexWriter metric(Metric metric) {
    options.metric = metric;
    return this;
  }

  /** The length that vectors must have. The default is the commonest in the data. */
  public IndexWriter dim(int dim) {
    require(
        dim >= 1 && dim <= VectorReader.MAX_DIM,
        "dimension",
        dim,
        "from 1 to " + VectorReader.MAX_DIM);
    options.dim = dim;
    return this;
  }

  /** The default is {@link Sharding#cluster()}. */
  public IndexWriter sharding(Sharding sharding) {
    options.sharding = sharding;
    return this;
  }

  /** One of cells (the default), lance and sqlite-vec. */
  public IndexWriter backend(String name) {
    options.backend = name;
    return this;
  }

  /** An option for the backend's index. */
  public IndexWriter indexOption(String key, String value) {
    return indexOptions(Map.of(key, value));
  }

  public IndexWriter indexOptions(Map<String, String> more) {
    options.indexOptions.putAll(more);
    return this;
  }

  /** The recall of a search that asks for no other. The default is 0.95. */
  public IndexWriter recall(double share) {
    require(share > 0 && share <= 1, "recall", share, "above 0 and at most 1, such as 0.95");
    options.recall = share;
    return this;
  }

  /** Skips up to this many rows with a null id or an unusable vector. The default is none. */
  public IndexWriter maxBadRows(long count) {
    require(count >= 0, "number of bad rows allowed", count, "of at least 0");
    options.maxBadRows = count;
    return this;
  }

  /** Skips up to this share of the rows, if that is more than {@link #maxBadRows}. */
  public IndexWriter maxBadFraction(double share) {
    require(
        share >= 0 && share <= 1, "share of bad rows allowed", share, "from 0 to 1, which is 100%");
    options.maxBadFraction = share;
    return this;
  }

  /** For the sample, the training and the hyperplanes. */
  public IndexWriter seed(long seed) {
    options.seed = seed;
    return this;
  }

  /** About how many rows train the router, within a cap of 128 MB. */
  public IndexWriter sampleSize(int rows) {
    require(rows >= 1, "sample size", rows, "of at least 1");
    options.sampleSize = rows;
    return this;
  }

  /** The most rows in one write to a shard. The default is 10,000. */
  public IndexWriter batchSize(int rows) {
    require(rows >= 1, "batch size", rows, "of at least 1");
    options.batchSize = rows;
    return this;
  }

  /** The most batches that each task writes in a second. The default is no limit. */
  public IndexWriter maxWritesPerSecond(double batches) {
    require(batches > 0, "limit on writes a second", batches, "above 0");
    options.maxWritesPerSecond = batches;
    return this;
  }

  /** Whether the stored router must agree with where some rows landed. It must by default. */
  public IndexWriter verifyRouting(boolean verify) {
    options.verifyRouting = verify;
    return this;
  }

  /** A note that the snapshot keeps. */
  public IndexWriter label(String key, String value) {
    return labels(Map.of(key, value));
  }

  public IndexWriter labels(Map<String, String> more) {
    options.labels.putAll(more);
    return this;
  }

  /** For S3: the endpoint, region or keys. They are never stored. */
  public IndexWriter storageOption(String key, String value) {
    return storageOptions(Map.of(key, value));
  }

  public IndexWriter storageOptions(Map<String, String> more) {
    options.storageOptions.putAll(more);
    return this;
  }

  /** With false, the snapshot is finished but does not become the current one. */
  public IndexWriter publish(boolean publish) {
    options.publish = publish;
    return this;
  }

  /** Allows another dimension, metric or id type than the current snapshot's, or far fewer rows. */
  public IndexWriter force(boolean force) {
    options.force = force;
    return this;
  }

  public IndexWriter progress(BuildProgress listener) {
    options.progress = listener;
    return this;
  }

  /** Runs the build. Whatever it throws, the current snapshot stays whole. */
  public BuildResult write(Dataset<?> rows) {
    if (options.id.isEmpty() || options.vector.isEmpty()) {
      throw new ConfigValidationException(
          "A build needs an id column and a vector column. Name both.");
    }
    return Build.run(location, options, rows);
  }

  private static void require(boolean valid, String option, Number value, String range) {
    if (!valid) {
      throw new ConfigValidationException(
          "The " + option + " is " + value + ". Give a number " + range + ".");
    }
  }
}
