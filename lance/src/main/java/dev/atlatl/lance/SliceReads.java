package dev.atlatl.lance;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.lance.ipc.ScanOptions;

/** Cuts the reading of slices into calls into Lance, and those into batches, both by bytes. */
final class SliceReads {
  private static final int BATCH_ROWS = 8192;
  private static final long PLAIN_BATCH_BYTES = 2 << 20;

  /** To decompress a batch, Lance clears a buffer of eight times its size. */
  private static final long COMPRESSED_BATCH_BYTES = 1 << 20;

  // Lance reads ahead as far as a call goes. That hides an object store's latency, but from a
  // disk it only touches fresh memory, which takes longer than the reading.
  private static final long LOCAL_CALL_BYTES = 16 << 20;
  private static final long REMOTE_CALL_BYTES = 64 << 20;
  private static final int HEAVY_ROW_BYTES = 1024;
  private static final long SCATTERED_BYTES = 256 << 20;

  private final OpenTable table;
  private final List<String> columns;
  private final @Nullable String filter;
  private final long callBytes;
  private final long batchBytes;
  private final boolean limited;
  private long rowsLeft;

  SliceReads(OpenTable table, List<String> columns, @Nullable String filter, long limit) {
    this.table = table;
    this.columns = columns;
    this.filter = filter;
    this.callBytes = table.version().location().isRemote() ? REMOTE_CALL_BYTES : LOCAL_CALL_BYTES;
    boolean plain =
        columns.stream()
            .filter(table.statistics()::varies)
            .allMatch(name -> table.field(name).getMetadata().equals(TableWrite.UNCOMPRESSED));
    this.batchBytes = plain ? PLAIN_BATCH_BYTES : COMPRESSED_BATCH_BYTES;
    this.limited = limit < Long.MAX_VALUE;
    this.rowsLeft = limit;
  }

  Stream<Read> of(List<Slice> slices) {
    return runs(slices).stream().flatMap(run -> run.size() > 1 ? together(run) : of(run.get(0)));
  }

  /** A call takes about a millisecond, so fragments share one as far as they fit it. */
  private List<List<Slice>> runs(List<Slice> slices) {
    List<List<Slice>> runs = new ArrayList<>();
    double filled = Double.POSITIVE_INFINITY;
    for (Slice slice : slices) {
      double bytes = canShare(slice) ? slice.rows() * slice.rowBytes() : Double.POSITIVE_INFINITY;
      if (filled + bytes > callBytes) {
        runs.add(new ArrayList<>());
        filled = 0;
      }
      runs.get(runs.size() - 1).add(slice);
      filled += bytes;
    }
    return runs;
  }

  private boolean canShare(Slice slice) {
    return slice.parts() == 1
        && !limited
        && slice.rows() * slice.rowBytes() < callBytes
        && (filter == null || slice.rowBytes() < HEAVY_ROW_BYTES)
        && isEven(slice);
  }

  private Stream<Read> together(List<Slice> run) {
    ScanOptions.Builder options =
        new ScanOptions.Builder()
            .fragmentIds(run.stream().map(Slice::fragment).toList())
            .batchSize(run.stream().mapToInt(this::batchRows).min().orElseThrow());
    return Stream.of(scan(filter == null ? options : options.filter(filter)));
  }

  private Stream<Read> of(Slice slice) {
    return filter == null ? allRows(slice) : matchingRows(slice, filter);
  }

  private Stream<Read> allRows(Slice slice) {
    long first = slice.firstLiveRow();
    long rows = Math.min(rowsLeft, slice.rows());
    rowsLeft -= rows;
    if (rows == 0) {
      return Stream.empty();
    } else if (table.scansByAddress()) {
      return ranges(
          first,
          first + rows,
          slice.rowsIn(callBytes),
          largeRows(slice),
          (from, to) -> scan(options(slice).offset(from).limit(to - from)));
    } else if (first == 0 && isEven(slice)) {
      return Stream.of(scan(options(slice).limit(rows)));
    }
    long position = table.positions().first(slice.fragment());
    return ranges(
        first,
        first + rows,
        takeRows(slice),
        largeRows(slice),
        (from, to) ->
            Read.byPosition(
                table, columns, LongStream.range(position + from, position + to).toArray()));
  }

  /**
   * Lance filters in batches of the size that it returns, which for heavy rows are far too small.
   */
  private Stream<Read> matchingRows(Slice slice, String filter) {
    ScanOptions.Builder filtered = options(slice).filter(slice.restrict(filter));
    if (slice.rowBytes() < HEAVY_ROW_BYTES && isEven(slice)) {
      return Stream.of(scan(filtered));
    }
    long[] matches = Read.scan(table, List.of(), filtered.batchSize(BATCH_ROWS)).addresses();
    return ranges(
        0,
        matches.length,
        takeRows(slice),
        table.largeValues().at(matches, columns),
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

  private Stream<Read> ranges(long from, long end, long step, LargeRows large, RangeRead read) {
    Stream.Builder<Read> reads = Stream.builder();
    while (from < end) {
      long to = large.end(from, Math.min(end, from + step), callBytes);
      reads.add(read.of(from, to));
      from = to;
    }
    return reads.build();
  }

  private LargeRows largeRows(Slice slice) {
    return table.largeValues().in(slice.fragment(), columns);
  }

  /**
   * Whether Lance may cut the batches of the slice's fragment. Large values must not stand
   * together, nor be so many that a filter could bring too much together.
   */
  private boolean isEven(Slice slice) {
    LargeRows large = largeRows(slice);
    return large.bytes() <= SCATTERED_BYTES && large.fit(batchRows(slice), callBytes);
  }

  private Read scan(ScanOptions.Builder options) {
    return Read.scan(table, columns, options);
  }

  private ScanOptions.Builder options(Slice slice) {
    return new ScanOptions.Builder()
        .fragmentIds(List.of(slice.fragment()))
        .batchSize(batchRows(slice));
  }

  private int batchRows(Slice slice) {
    return (int) Math.min(BATCH_ROWS, slice.rowsIn(batchBytes));
  }

  private long takeRows(Slice slice) {
    return Math.min(
        BATCH_ROWS, slice.rowsIn(BatchLimits.defaultFor(table.version().location()).bytes()));
  }
}
