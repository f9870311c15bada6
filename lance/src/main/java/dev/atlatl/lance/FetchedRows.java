package dev.atlatl.lance;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** The answer to one fetch: batches in the table's order, and where in them each id's row is. */
public final class FetchedRows implements AutoCloseable {
  private final long[] sortedIds;
  private final int[] batchOf;
  private final int[] rowOf;
  private final List<Batch> batches = new ArrayList<>();

  FetchedRows(long[] sortedIds) {
    this.sortedIds = sortedIds;
    this.batchOf = new int[sortedIds.length];
    this.rowOf = new int[sortedIds.length];
    Arrays.fill(batchOf, -1);
  }

  void add(Batch batch, long[] ids) {
    batches.add(batch);
    for (int row = 0; row < batch.rows(); row++) {
      int index = Arrays.binarySearch(sortedIds, ids[row]);
      batchOf[index] = batches.size() - 1;
      rowOf[index] = row;
    }
  }

  OptionalLong firstMissing() {
    return IntStream.range(0, sortedIds.length)
        .filter(index -> batchOf[index] < 0)
        .mapToLong(index -> sortedIds[index])
        .findFirst();
  }

  public List<Batch> batches() {
    return batches;
  }

  /** Which of the batches holds a fetched id. */
  public int batchOf(long id) {
    return batchOf[Arrays.binarySearch(sortedIds, id)];
  }

  /** Where in its batch a fetched id is. */
  public int rowOf(long id) {
    return rowOf[Arrays.binarySearch(sortedIds, id)];
  }

  public long bytes() {
    return batches.stream().mapToLong(Batch::bytes).sum();
  }

  @Override
  public void close() {
    batches.forEach(Batch::close);
    batches.clear();
  }
}
