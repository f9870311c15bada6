package dev.atlatl.cli;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.Sharding;
import dev.atlatl.storage.StorageOptions;
import dev.atlatl.vector.Matrix;
import dev.atlatl.vector.Npy;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Locale;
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
    return switch (chosen()) {
      case CLUSTER -> cluster(storage);
      case LSH -> {
        Sharding.Lsh lsh = shards == null ? Sharding.lsh() : Sharding.lsh(shards);
        lsh = hashBits == null ? lsh : lsh.hashBits(hashBits);
        yield hyperplanes == null ? lsh : lsh.hyperplanes(vectors(hyperplanes, storage));
      }
      case EXPLICIT ->
          Sharding.explicit(needed(shardColumn, "--shard-column"), needed(shards, "--shards"));
      case CEL ->
          Sharding.cel(needed(cel, "--cel"), needed(shards, "--shards")).columns(celColumns);
    };
  }

  private Strategy chosen() {
    Strategy chosen = strategy;
    chosen = implied(chosen, centroids != null, "--centroids", Strategy.CLUSTER);
    chosen = implied(chosen, hashBits != null, "--hash-bits", Strategy.LSH);
    chosen = implied(chosen, hyperplanes != null, "--hyperplanes", Strategy.LSH);
    chosen = implied(chosen, shardColumn != null, "--shard-column", Strategy.EXPLICIT);
    chosen = implied(chosen, cel != null, "--cel", Strategy.CEL);
    chosen = implied(chosen, !celColumns.isEmpty(), "--cel-column", Strategy.CEL);
    return chosen == null ? Strategy.CLUSTER : chosen;
  }

  private static @Nullable Strategy implied(
      @Nullable Strategy soFar, boolean given, String option, Strategy owner) {
    if (given && soFar != null && soFar != owner) {
      throw new ConfigValidationException(
          "%s belongs to the strategy %s, not to %s. Leave one out."
              .formatted(option, name(owner), name(soFar)));
    }
    return given ? owner : soFar;
  }

  private Sharding cluster(StorageOptions storage) throws IOException {
    if (centroids == null) {
      return shards == null ? Sharding.cluster() : Sharding.cluster(shards);
    }
    float[][] given = vectors(centroids, storage);
    if (shards != null && shards != given.length) {
      throw new ConfigValidationException(
          "%s has %d centroids, one for each shard, but --shards is %d. Leave --shards out."
              .formatted(centroids, given.length, shards));
    }
    return Sharding.cluster(given);
  }

  private <T> T needed(@Nullable T value, String option) {
    if (value == null) {
      throw new ConfigValidationException(
          "The strategy " + name(chosen()) + " needs " + option + ".");
    }
    return value;
  }

  private static String name(Strategy strategy) {
    return strategy.name().toLowerCase(Locale.ROOT);
  }

  private static float[][] vectors(String file, StorageOptions storage) throws IOException {
    Matrix matrix = Npy.read(SmallFiles.read(file, storage), file);
    return IntStream.range(0, matrix.rows()).mapToObj(matrix::row).toArray(float[][]::new);
  }
}
