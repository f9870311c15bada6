package dev.atlatl.cli;

import dev.atlatl.Sharding;
import dev.atlatl.spark.build.ShardingChoice;
import dev.atlatl.storage.StorageOptions;
import dev.atlatl.vector.Matrix;
import dev.atlatl.vector.Npy;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code build} that say which row goes to which shard. */
final class ShardingOptions {
  enum Strategy {
    CLUSTER,
    LSH,
    EXPLICIT,
    CEL
  }

  @Option(
      names = "--shards",
      order = 20,
      paramLabel = "N",
      description = "Default: from the data. explicit and cel need it.")
  @Nullable Integer shards;

  @Option(
      names = "--strategy",
      order = 21,
      paramLabel = "NAME",
      description = "cluster (default), lsh, explicit or cel. A strategy's option implies it.")
  @Nullable Strategy strategy;

  @Option(
      names = "--centroids",
      order = 22,
      paramLabel = "FILE.npy",
      description = "cluster: your own centroids, one for each shard.")
  @Nullable String centroids;

  @Option(
      names = "--hash-bits",
      order = 23,
      paramLabel = "N",
      description = "lsh: how many hyperplanes.")
  @Nullable Integer hashBits;

  @Option(
      names = "--hyperplanes",
      order = 24,
      paramLabel = "FILE.npy",
      description = "lsh: your own hyperplanes.")
  @Nullable String hyperplanes;

  @Option(
      names = "--shard-column",
      order = 25,
      paramLabel = "COL",
      description = "explicit: the column of shard numbers.")
  @Nullable String shardColumn;

  @Option(
      names = "--cel",
      order = 26,
      paramLabel = "EXPR",
      description = "cel: gives a row's shard. Its columns become the index's context.")
  @Nullable String cel;

  @Option(
      names = "--cel-column",
      order = 27,
      paramLabel = "VAR=COL",
      description = "cel: the column of a variable with another name. Repeatable.")
  Map<String, String> celColumns = new LinkedHashMap<>();

  Sharding sharding(StorageOptions storage) throws IOException {
    return new ShardingChoice(
            strategy == null ? null : strategy.name(),
            shards,
            vectors(centroids, storage),
            hashBits,
            vectors(hyperplanes, storage),
            shardColumn,
            cel,
            celColumns,
            option -> "--" + option)
        .sharding();
  }

  private static @Nullable List<float[]> vectors(@Nullable String file, StorageOptions storage)
      throws IOException {
    if (file == null) {
      return null;
    }
    try (InputStream in = InputFiles.open(file, storage)) {
      Matrix matrix = Npy.read(in.readAllBytes(), file);
      return IntStream.range(0, matrix.rows()).mapToObj(matrix::row).toList();
    }
  }
}
