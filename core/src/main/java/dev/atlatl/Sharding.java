package dev.atlatl;

import java.util.List;
import java.util.Map;

/** How a build splits rows into shards. A shard count of 0 is chosen from the data. */
public sealed interface Sharding {
  /** The most shards of one snapshot. */
  int MAX_SHARDS = 10_000;

  /** The most hyperplanes of an LSH index. */
  int MAX_HASH_BITS = 20;

  int shards();

  /** Shards of even size that each hold vectors near each other. This is the default. */
  static Cluster cluster() {
    return new Cluster(0, List.of());
  }

  static Cluster cluster(int shards) {
    return new Cluster(checked(shards), List.of());
  }

  /** One shard for each of these centroids, with the rows that lie nearest to it. */
  static Cluster cluster(float[][] centroids) {
    return new Cluster(checked(centroids.length), List.of(centroids));
  }

  /** Shards by the sides of random hyperplanes that a vector lies on. */
  static Lsh lsh() {
    return new Lsh(0, 0, List.of());
  }

  static Lsh lsh(int shards) {
    return new Lsh(checked(shards), 0, List.of());
  }

  /** Shards by a column that holds each row's shard number. */
  static Explicit explicit(String column, int shards) {
    return new Explicit(checked(shards), column);
  }

  /** Shards by a CEL expression over columns, which become the index's context. */
  static Cel cel(String expression, int shards) {
    return new Cel(checked(shards), expression, Map.of());
  }

  /** The centroids are empty when they are to be trained. */
  record Cluster(int shards, List<float[]> centroids) implements Sharding {}

  /**
   * With 0 bits, their number follows from the shards; without hyperplanes, the seed gives them.
   */
  record Lsh(int shards, int bits, List<float[]> hyperplanes) implements Sharding {
    public Lsh hashBits(int count) {
      return new Lsh(shards, checkedBits(count), hyperplanes);
    }

    /** The normals of hyperplanes through the origin, one for each hash bit. */
    public Lsh hyperplanes(float[][] normals) {
      return new Lsh(shards, bits == 0 ? checkedBits(normals.length) : bits, List.of(normals));
    }

    private static int checkedBits(int count) {
      if (count < 1 || count > MAX_HASH_BITS) {
        throw new ConfigValidationException(
            "LSH takes 1 to " + MAX_HASH_BITS + " hash bits or hyperplanes, not " + count + ".");
      }
      return count;
    }
  }

  record Explicit(int shards, String column) implements Sharding {}

  record Cel(int shards, String expression, Map<String, String> columns) implements Sharding {
    /** For variables that are not named as their columns are: the column of each. */
    public Cel columns(Map<String, String> columnOfVariable) {
      return new Cel(shards, expression, Map.copyOf(columnOfVariable));
    }
  }

  private static int checked(int shards) {
    if (shards < 1 || shards > MAX_SHARDS) {
      throw new ConfigValidationException(
          "The shard count is " + shards + ". Give a number from 1 to " + MAX_SHARDS + ".");
    }
    return shards;
  }
}
