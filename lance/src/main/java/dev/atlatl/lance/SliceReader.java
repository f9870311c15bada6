package dev.atlatl.lance;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads slices of a table in order, in batches that are cut by bytes. */
public final class SliceReader implements AutoCloseable {
  private final Iterator<Read> reads;
  private @Nullable Read read;

  /**
   * Prepares the reading.
   *
   * @param filter in Lance's SQL; only for slices that {@link Slice#takesFilter take one}
   * @param limit the caller stops after this many rows, so no more need be read
   */
  public SliceReader(
      OpenTable table,
      List<Slice> slices,
      List<String> columns,
      @Nullable String filter,
      long limit) {
    reads = new SliceReads(table, columns, filter, limit).of(slices).iterator();
  }

  /** The next batch, which the caller closes, or null at the end. */
  public @Nullable Batch next() {
    while (read != null || reads.hasNext()) {
      if (read == null) {
        read = reads.next();
      }
      Batch batch = read.next();
      if (batch != null) {
        read.loadBlobs(batch);
        return batch;
      }
      close();
    }
    return null;
  }

  @Override
  public void close() {
    if (read != null) {
      read.close();
      read = null;
    }
  }
}
