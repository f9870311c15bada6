package dev.atlatl.lance;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.lance.FragmentMetadata;
import org.lance.ipc.ScanOptions;

/**
 * Turns addresses into positions among the live rows. A table with stable row ids cannot be read by
 * address, and after a compaction merely to list its ids takes microseconds a row.
 */
final class RowPositions {
  private final OpenTable table;
  private final Map<Integer, Long> firstPositions = new HashMap<>();
  private final Map<Integer, int[]> deletedOffsets = new ConcurrentHashMap<>();

  RowPositions(OpenTable table) {
    this.table = table;
    long position = 0;
    for (FragmentMetadata fragment : table.fragments()) {
      firstPositions.put(fragment.getId(), position);
      position += fragment.getNumRows();
    }
  }

  long first(int fragment) {
    return Objects.requireNonNull(firstPositions.get(fragment));
  }

  long[] of(long[] addresses) {
    return Arrays.stream(addresses).map(this::of).toArray();
  }

  /** A deleted row gets the position of the next live one. */
  long of(long address) {
    int fragment = RowAddress.fragment(address);
    int offset = (int) address;
    int[] deleted = deletedOffsets.computeIfAbsent(fragment, this::findDeleted);
    int index = Arrays.binarySearch(deleted, offset);
    int deletedBefore = index < 0 ? -index - 1 : index;
    return first(fragment) + offset - deletedBefore;
  }

  private int[] findDeleted(int id) {
    FragmentMetadata fragment = table.fragment(id);
    if (fragment.getDeletionFile() == null) {
      return new int[0];
    }
    long[] live =
        Read.scan(table, List.of(), new ScanOptions.Builder().fragmentIds(List.of(id))).addresses();
    return IntStream.range(0, (int) fragment.getPhysicalRows())
        .filter(offset -> Arrays.binarySearch(live, RowAddress.of(id, offset)) < 0)
        .toArray();
  }
}
