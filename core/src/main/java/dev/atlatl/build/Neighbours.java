package dev.atlatl.build;

import dev.atlatl.snapshot.Effort;
import java.io.Serializable;
import java.util.Arrays;

/**
 * For each test query, how far its nearest rows lie and in which shards, nearest first. Its twins,
 * which are its own row and those with the same vector, are only counted: any search finds them,
 * and a fresh query has none.
 */
public final class Neighbours implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int K = Effort.MEASURED_K;

  /** A query with more twins is left out. */
  static final int MAX_TWINS = 1000;

  private final int[] twins;
  private final float[] distances;
  private final int[] shards;

  public Neighbours(int queries) {
    twins = new int[queries];
    distances = new float[queries * K];
    shards = new int[queries * K];
    Arrays.fill(distances, Float.POSITIVE_INFINITY);
    Arrays.fill(shards, -1);
  }

  /** Adds those of other shards to these. */
  public Neighbours addAll(Neighbours others) {
    for (int i = 0; i < distances.length; i++) {
      offer(i / K, others.distances[i], others.shards[i]);
    }
    Arrays.setAll(twins, query -> twins[query] + others.twins[query]);
    return this;
  }

  void addTwin(int query) {
    twins[query]++;
  }

  /** At least 1, though under the dot product a scan meets only twins that could be hits. */
  int twins(int query) {
    return Math.max(1, twins[query]);
  }

  void offer(int query, float distance, int shard) {
    if (distance < farthest(query)) {
      int at = query * K + K - 1;
      for (; at > query * K && distances[at - 1] > distance; at--) {
        distances[at] = distances[at - 1];
        shards[at] = shards[at - 1];
      }
      distances[at] = distance;
      shards[at] = shard;
    }
  }

  /** Infinite while the query has too few neighbours. */
  float farthest(int query) {
    return distances[query * K + K - 1];
  }

  /** The shard of each neighbour. */
  int[] shardsOf(int query) {
    return Arrays.stream(shards, query * K, query * K + K)
        .filter(shard -> shard >= 0 && twins[query] <= MAX_TWINS)
        .toArray();
  }
}
