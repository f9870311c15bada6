package dev.atlatl.lance;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Which of a run of rows are far larger than the mean, and how large. */
final class LargeRows {
  private final NavigableMap<Long, Long> sizes = new TreeMap<>();

  void add(long row, long bytes) {
    sizes.merge(row, bytes, Long::sum);
  }

  /**
   * Where a read of these rows must end to hold at most so many bytes of large ones, or one row.
   */
  long end(long from, long to, long bytes) {
    long sum = 0;
    for (Map.Entry<Long, Long> row : sizes.subMap(from, to).entrySet()) {
      sum += row.getValue();
      if (sum > bytes) {
        return Math.max(from + 1, row.getKey());
      }
    }
    return to;
  }

  /** Whether all runs of so many rows hold at most so many bytes of large ones. */
  boolean fit(long rows, long bytes) {
    return sizes.keySet().stream().allMatch(row -> end(row, row + rows, bytes) == row + rows);
  }

  long bytes() {
    return sizes.values().stream().mapToLong(Long::longValue).sum();
  }
}
