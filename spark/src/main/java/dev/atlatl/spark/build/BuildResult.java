package dev.atlatl.spark.build;

import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.Shard;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A finished build.
 *
 * @param published whether the snapshot became the current one
 * @param skippedExamples the first few skipped rows, each with its cause
 * @param shuffleBytes what moved to the shards' tasks
 * @param timings of the steps, in their order
 */
public record BuildResult(
    Manifest manifest,
    String manifestLocation,
    boolean published,
    long skippedRows,
    List<String> skippedExamples,
    long shuffleBytes,
    Map<String, Duration> timings) {

  public String snapshot() {
    return manifest.snapshot();
  }

  public long rows() {
    return manifest.rows();
  }

  /** Each with its rows, attempt and checkpoint id. */
  public List<Shard> shards() {
    return manifest.shards();
  }
}
