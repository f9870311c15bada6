package dev.atlatl.spark.advisor.plan;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How often each cached DataFrame was read, and which of its columns, over a whole job. */
public final class Caches {
  private final Map<String, Integer> reads = new HashMap<>();
  private final Map<String, Set<String>> columns = new HashMap<>();

  public void count(Query query) {
    query.steps(Operator.CACHE_SCAN).forEach(this::count);
  }

  private void count(Step scan) {
    // A global sort reads its input twice: first to find the bounds of its partitions.
    boolean sampledFirst =
        scan.next(step -> !step.operator().isExchange()).filter(Step::isRangeShuffle).isPresent();
    reads.merge(scan.source().identity(), sampledFirst ? 2 : 1, Integer::sum);
    columns
        .computeIfAbsent(scan.source().identity(), cache -> new HashSet<>())
        .addAll(scan.output().stream().map(Column::name).toList());
  }

  public int reads(Step scan) {
    return reads.getOrDefault(scan.source().identity(), 0);
  }

  /** The names of the cached columns that any query read, in the cache's order. */
  public List<String> readColumns(Step scan) {
    Set<String> read = columns.getOrDefault(scan.source().identity(), Set.of());
    return scan.cachedColumns().stream().map(Column::name).filter(read::contains).toList();
  }

  public Caches copy() {
    Caches copy = new Caches();
    copy.reads.putAll(reads);
    columns.forEach((cache, names) -> copy.columns.put(cache, new HashSet<>(names)));
    return copy;
  }
}
