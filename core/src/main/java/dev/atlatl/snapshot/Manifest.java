package dev.atlatl.snapshot;

import dev.atlatl.schema.IndexSchema;
import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a reader needs to know of one snapshot.
 *
 * @param snapshot the id of the snapshot, and of the run that built it
 * @param shards shard n at position n; an empty one has no files
 * @param recallTarget what a search aims for unless it asks for another recall
 * @param recallLevels by rising target
 */
public record Manifest(
    String snapshot,
    Instant createdAt,
    IndexSchema schema,
    String backend,
    Map<String, String> indexOptions,
    long seed,
    Routing routing,
    List<Shard> shards,
    double recallTarget,
    List<RecallLevel> recallLevels,
    Map<String, String> labels,
    @Nullable Source source)
    implements Serializable {

  /**
   * How rows were sent to shards.
   *
   * @param strategy cluster, lsh, explicit or cel
   * @param rule the CEL expression, or the name of the explicit shard column
   * @param matrix centroids.npy or hyperplanes.npy
   * @param cuts cluster: centroid i's rows spread over shards cuts[i] to cuts[i + 1], as fractions
   */
  public record Routing(
      String strategy, @Nullable String rule, @Nullable StoredFile matrix, List<Double> cuts)
      implements Serializable {}

  /** The table that the rows came from. */
  public record Source(String uri, long version) implements Serializable {}

  public long rows() {
    return shards.stream().mapToLong(Shard::rows).sum();
  }

  /** Of all shards. */
  public long bytes() {
    return shards.stream().mapToLong(Shard::bytes).sum();
  }

  /** All files but the manifest itself, with paths that are relative to the index. */
  public List<StoredFile> files() {
    return Stream.concat(
            Stream.ofNullable(routing.matrix()),
            shards.stream().flatMap(shard -> shard.files().stream().map(shard::inIndex)))
        .toList();
  }

  /** The recall that the build measured for a search with default settings. */
  public double recall() {
    return RecallLevel.reaching(recallTarget, recallLevels).map(RecallLevel::measured).orElse(1.0);
  }

  public Manifest withRecallLevels(List<RecallLevel> levels) {
    return new Manifest(
        snapshot,
        createdAt,
        schema,
        backend,
        indexOptions,
        seed,
        routing,
        shards,
        recallTarget,
        levels,
        labels,
        source);
  }
}
