package dev.atlatl.spark.join;

import dev.atlatl.snapshot.Shard;
import dev.atlatl.spark.catalyst.PartitionKeys;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs of shards that each fit one task, and the tasks that search each run. */
final class ShardGroups implements Serializable {
  private static final long serialVersionUID = 1;

  private final int[] groupOfShard;
  private final int groups;
  private final int tasksPerGroup;

  private final int[] keys;

  /** A group has at least one shard, however large that is. */
  ShardGroups(List<Shard> shards, long maxBytes, int leastTasks) {
    groupOfShard = new int[shards.size()];
    int group = 0;
    long bytes = 0;
    for (Shard shard : shards) {
      if (bytes > 0 && shard.bytes() > 0 && bytes + shard.bytes() > maxBytes) {
        group++;
        bytes = 0;
      }
      bytes += shard.bytes();
      groupOfShard[shard.number()] = group;
    }
    groups = group + 1;
    tasksPerGroup = (leastTasks + groups - 1) / groups;
    keys = PartitionKeys.of(groups * tasksPerGroup);
  }

  int groups() {
    return groups;
  }

  int tasks() {
    return keys.length;
  }

  int groupOf(int shard) {
    return groupOfShard[shard];
  }

  /** What to repartition by, so that each task gets the queries of one group. */
  int keyOf(int group, long query) {
    return keys[group * tasksPerGroup + Math.floorMod(query, tasksPerGroup)];
  }

  /** Cuts ascending shards into those of each group. */
  List<int[]> split(int[] shards) {
    List<int[]> parts = new ArrayList<>();
    for (int from = 0, to = 0; from < shards.length; from = to) {
      while (to < shards.length && groupOf(shards[to]) == groupOf(shards[from])) {
        to++;
      }
      parts.add(Arrays.copyOfRange(shards, from, to));
    }
    return parts;
  }
}
