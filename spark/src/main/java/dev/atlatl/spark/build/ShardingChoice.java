package dev.atlatl.spark.build;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.Sharding;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Sharding} from loose options, as the command line and Python take them. An option of a
 * strategy implies that strategy.
 *
 * @param spelling turns a name such as {@code shard-column} into the one that the user typed
 */
public record ShardingChoice(
    @Nullable String strategy,
    @Nullable Integer shards,
    @Nullable List<float[]> centroids,
    @Nullable Integer hashBits,
    @Nullable List<float[]> hyperplanes,
    @Nullable String shardColumn,
    @Nullable String cel,
    Map<String, String> celColumns,
    UnaryOperator<String> spelling) {

  public Sharding sharding() {
    return switch (chosen()) {
      case "cluster" -> cluster();
      case "lsh" -> lsh();
      case "explicit" ->
          Sharding.explicit(needed(shardColumn, "shard-column"), needed(shards, "shards"));
      case "cel" -> Sharding.cel(needed(cel, "cel"), needed(shards, "shards")).columns(celColumns);
      default ->
          throw new ConfigValidationException(
              "Unknown strategy '" + strategy + "'. Use cluster, lsh, explicit or cel.");
    };
  }

  private String chosen() {
    String chosen = strategy == null ? null : strategy.toLowerCase(Locale.ROOT);
    chosen = implied(chosen, centroids != null, "centroids", "cluster");
    chosen = implied(chosen, hashBits != null, "hash-bits", "lsh");
    chosen = implied(chosen, hyperplanes != null, "hyperplanes", "lsh");
    chosen = implied(chosen, shardColumn != null, "shard-column", "explicit");
    chosen = implied(chosen, cel != null, "cel", "cel");
    chosen = implied(chosen, !celColumns.isEmpty(), "cel-column", "cel");
    return chosen == null ? "cluster" : chosen;
  }

  private @Nullable String implied(
      @Nullable String soFar, boolean given, String option, String owner) {
    if (given && soFar != null && !soFar.equals(owner)) {
      throw new ConfigValidationException(
          "%s belongs to the strategy %s, not to %s. Leave one out."
              .formatted(spelling.apply(option), owner, soFar));
    }
    return given ? owner : soFar;
  }

  private Sharding cluster() {
    if (centroids == null) {
      return shards == null ? Sharding.cluster() : Sharding.cluster(shards);
    }
    if (shards != null && shards != centroids.size()) {
      String option = spelling.apply("shards");
      throw new ConfigValidationException(
          "There are %d centroids, one for each shard, but %s is %d. Leave %s out."
              .formatted(centroids.size(), option, shards, option));
    }
    return Sharding.cluster(centroids.toArray(float[][]::new));
  }

  private Sharding lsh() {
    Sharding.Lsh lsh = shards == null ? Sharding.lsh() : Sharding.lsh(shards);
    lsh = hashBits == null ? lsh : lsh.hashBits(hashBits);
    return hyperplanes == null ? lsh : lsh.hyperplanes(hyperplanes.toArray(float[][]::new));
  }

  private <T> T needed(@Nullable T value, String option) {
    if (value == null) {
      throw new ConfigValidationException(
          "The strategy " + chosen() + " needs " + spelling.apply(option) + ".");
    }
    return value;
  }
}
