package dev.atlatl.spark.catalyst;

import org.apache.spark.unsafe.hash.Murmur3_x86_32;

/** Lets a repartition by a key put a row into a chosen partition. */
public final class PartitionKeys {
  /** The seed of Spark's hash partitioning. */
  private static final int SEED = 42;

  private PartitionKeys() {}

  /** For each partition, a number that Spark hashes to it. */
  public static int[] of(int partitions) {
    int[] keys = new int[partitions];
    for (int key = 1, missing = partitions; missing > 0; key++) {
      int partition = Math.floorMod(Murmur3_x86_32.hashInt(key, SEED), partitions);
      if (keys[partition] == 0) {
        keys[partition] = key;
        missing--;
      }
    }
    return keys;
  }
}
