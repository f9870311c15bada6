package dev.atlatl.spark.advisor.events;

import dev.atlatl.spark.advisor.plan.Workload.Overflow;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Follows the blocks of caches that were meant to stay in memory, to see how many did not. */
final class Blocks {
  private static final class Cache {
    final long query;
    final BitSet onDisk = new BitSet();
    final BitSet dropped = new BitSet();
    long diskBytes;
    long droppedBytes;

    Cache(long query) {
      this.query = query;
    }
  }

  private final Map<Integer, Cache> caches = new LinkedHashMap<>();
  private boolean anyUpdate;

  void stageUses(Events.Rdd rdd, long query) {
    if (rdd.level().memory()) {
      caches.computeIfAbsent(rdd.id(), id -> new Cache(query));
    }
  }

  void update(Events.Block block) {
    anyUpdate = true;
    String[] id = block.id().split("_", -1);
    Cache cache = id[0].equals("rdd") ? caches.get(Integer.valueOf(id[1])) : null;
    if (cache == null) {
      return;
    }
    int partition = Integer.parseInt(id[2]);
    if (block.diskBytes() > 0) {
      cache.diskBytes += cache.onDisk.get(partition) ? 0 : block.diskBytes();
      cache.onDisk.set(partition);
    } else {
      // A block that comes back after it was dropped has been computed again.
      boolean stored = block.level().memory();
      cache.droppedBytes += stored && cache.dropped.get(partition) ? block.memoryBytes() : 0;
      cache.dropped.set(partition, !stored);
    }
  }

  /** Whether there are caches, but no event told where their blocks went. */
  boolean areUnknown() {
    return !caches.isEmpty() && !anyUpdate;
  }

  List<Overflow> overflows() {
    return caches.values().stream()
        .filter(cache -> cache.diskBytes + cache.droppedBytes > 0)
        .map(cache -> new Overflow(cache.query, cache.diskBytes, cache.droppedBytes))
        .toList();
  }
}
