package dev.atlatl.lance;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.lance.ipc.ScanOptions;

/** Reads slices of a table in order, in batches that are cut by bytes. */
public final class SliceReader implements AutoCloseable {
  private static final long BATCH_BYTES = 1 << 20;
  private static final int BATCH_ROWS = 8192;

  // Lance reads ahead as far as a call goes. That hides an object store's latency, but from a
  // disk it only touches fresh memory, which takes longer than the reading.
  private static final long LOCAL_READ_BYTES = 8 << 20;
  private static final long REMOTE_READ_BYTES = 64 << 20;
  private static final int HEAVY_ROW_BYTES = 1024;

  private final OpenTable table;
  private final List<String> columns;
  private final @Nullable String filter;
  private final Deque<Slice> slices;
  private Iterator<Read> reads = Collections.emptyIterator();
  private @Nullable Read read;
  private long rowsLeft;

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
    this.table = table;
    this.slices = new ArrayDeque<>(slices);
    this.columns = columns;
    this.filter = filter;
    this.rowsLeft = limit;
  }

  /** The next batch, which the caller closes, or null at the end. */
  public @Nullable Batch next() {
    while (read != null || reads.hasNext() || !slices.isEmpty()) {
      if (read != null) {
        Batch batch = read.next();
        if (batch != null) {
          read.loadBlobs(batch);
          return batch;
        }
        close();
      } else if (reads.hasNext()) {
        read = reads.next();
      } else {
        Slice slice = slices.remove();
        reads = (filter == null ? allRows(slice) : matchingRows(slice, filter)).iterator();
      }
    }
    return null;
  }

  private Stream<Read> allRows(Slice slice) {
    long first = slice.firstLiveRow();
    long rows = Math.min(rowsLeft, slice.rows());
    rowsLeft -= rows;
    if (table.scansByAddress()) {
      return ranges(
          rows,
          readRows(slice),
          (from, to) -> scan(options(slice).offset(first + from).limit(to - from)));
    } else if (first == 0 && rows > 0) {
      return Stream.of(scan(options(slice).limit(rows)));
    }
    long position = table.positions().first(slice.fragment()) + first;
    return ranges(
        rows,
        takeRows(slice),
        (from, to) ->
            Read.byPosition(
                table, columns, LongStream.range(position + from, position + to).toArray()));
  }

  /**
   * Lance filters in batches of the size that it returns, which for heavy rows are far too small.
   */
  private Stream<Read> matchingRows(Slice slice, String filter) {
    ScanOptions.Builder filtered = options(slice).filter(slice.restrict(filter));
    if (slice.rowBytes() < HEAVY_ROW_BYTES) {
      return Stream.of(scan(filtered));
    }
    long[] matches = Read.scan(table, List.of(), filtered.batchSize(BATCH_ROWS)).addresses();
    return ranges(
        matches.length,
        takeRows(slice),
        (from, to) -> {
          long[] addresses = Arrays.copyOfRange(matches, (int) from, (int) to);
          return table.scansByAddress()
              ? Read.byAddress(table, columns, addresses, batchRows(slice))
              : Read.byPosition(table, columns, table.positions().of(addresses));
        });
  }

  private interface RangeRead {
    Read of(long from, long to);
  }

  private static Stream<Read> ranges(long rows, long step, RangeRead read) {
    return LongStream.iterate(0, from -> from < rows, from -> from + step)
        .mapToObj(from -> read.of(from, Math.min(rows, from + step)));
  }

  private Read scan(ScanOptions.Builder options) {
    return Read.scan(table, columns, options);
  }

  private static ScanOptions.Builder options(Slice slice) {
    return new ScanOptions.Builder()
        .fragmentIds(List.of(slice.fragment()))
        .batchSize(batchRows(slice));
  }

  private static int batchRows(Slice slice) {
    return (int) Math.min(BATCH_ROWS, slice.rowsIn(BATCH_BYTES));
  }

  private long readRows(Slice slice) {
    return slice.rowsIn(
        table.version().location().isRemote() ? REMOTE_READ_BYTES : LOCAL_READ_BYTES);
  }

  private long takeRows(Slice slice) {
    return Math.min(
        BATCH_ROWS, slice.rowsIn(BatchLimits.defaultFor(table.version().location()).bytes()));
  }

  @Override
  public void close() {
    if (read != null) {
      read.close();
      read = null;
    }
  }
}
