package dev.atlatl.lance;

import dev.atlatl.AtlatlException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Fetches columns by row id, for one thread: {@link PlainColumns} from the files, and the others
 * through Lance. It cuts a fetch before known {@link LargeValues}. Since not all are known, it also
 * follows the sizes that it sees, and gives up a read that grows far too large.
 */
public final class RowFetcher {
  private static final int FIRST_ROWS = 16;
  private static final int STEP_ROWS = 64;
  private static final int OVERRUN = 4;

  /** Spares most batches that were sized by the mean a second try. */
  private static final double SLACK = 1.25;

  /** A larger buffer would be fresh memory each time, not from the allocator's pool. */
  private static final long STEP_BYTES = 2 << 20;

  private final OpenTable table;
  private final String key;
  private final List<String> columns;
  private final BatchLimits limits;
  private final boolean byAddress;
  private int rowsAtOnce;

  /**
   * Prepares the fetching.
   *
   * @param key {@link RowAddress#ID_COLUMN} for ids, which are checked, or {@link
   *     RowAddress#ADDRESS_COLUMN} for addresses that a scan of this version gave
   * @param rowBytes the expected size of a row of these columns
   */
  public RowFetcher(
      OpenTable table, String key, List<String> columns, BatchLimits limits, double rowBytes) {
    this.table = table;
    this.columns = new ArrayList<>(columns);
    this.columns.add(key);
    this.key = key;
    this.limits = limits;
    this.byAddress = key.equals(RowAddress.ADDRESS_COLUMN) || !table.hasStableRowIds();
    boolean knowsLargeValues = byAddress && !table.version().location().isRemote();
    int rows = limits.rowsOf(rowBytes);
    this.rowsAtOnce = knowsLargeValues ? rows : Math.min(FIRST_ROWS, rows);
  }

  /** How many ids the next fetch should take. */
  public int rowsAtOnce() {
    return rowsAtOnce;
  }

  /**
   * Fetches rows, given in any order and with repeats.
   *
   * @return nothing if they are too large together; ask again for {@link #rowsAtOnce} of them
   * @throws AtlatlException if an id names no row
   */
  public Optional<FetchedRows> fetch(long[] ids) {
    long[] distinct = Arrays.stream(ids).sorted().distinct().toArray();
    FetchedRows rows = new FetchedRows(distinct);
    if (distinct.length == 0) {
      return Optional.of(rows);
    }
    if (distinct[0] < 0) {
      throw unknown(distinct[0]);
    }
    if (!table.hasStableRowIds()) {
      for (long id : distinct) {
        if (!table.stores(id)) {
          throw unknown(id);
        }
      }
    }
    try {
      if (!readInto(rows, ids, distinct)) {
        rows.close();
        return Optional.empty();
      }
      // Lance leaves out deleted and unknown ids without a word.
      rows.firstMissing()
          .ifPresent(
              id -> {
                throw unknown(id);
              });
      rowsAtOnce = limits.rowsOf((double) rows.bytes() / distinct.length);
      return Optional.of(rows);
    } catch (RuntimeException e) {
      rows.close();
      throw table.readFailure(e);
    }
  }

  private boolean readInto(FetchedRows rows, long[] ids, long[] distinct) {
    List<PlainValues> plain = new ArrayList<>();
    List<String> others = new ArrayList<>();
    for (String column : columns) {
      (byAddress ? table.plainColumns().at(distinct, column) : Optional.<PlainValues>empty())
          .ifPresentOrElse(plain::add, () -> others.add(column));
    }
    int fitting = byAddress ? fitting(ids, plain, others) : ids.length;
    if (fitting < ids.length) {
      rowsAtOnce = fitting;
      return false;
    }
    if (others.equals(List.of(key)) && !mayBeDeleted(distinct)) {
      double rowBytes =
          (double) Arrays.stream(distinct).map(id -> bytes(plain, id)).sum() / distinct.length;
      for (long[] step :
          steps(distinct, new BatchLimits(limits.rows(), STEP_BYTES).rowsOf(rowBytes))) {
        add(rows, new Batch(step.length), step, plain);
      }
      return true;
    }
    return readThroughLance(rows, distinct, others, plain);
  }

  /** How many of the first ids fit a batch, by the sizes that are known before a read. */
  private int fitting(long[] ids, List<PlainValues> plain, List<String> others) {
    int end = (int) table.largeValues().at(ids, others).end(0, ids.length, limits.bytes());
    long bytes = 0;
    for (int i = 0; i < end; i++) {
      bytes += bytes(plain, ids[i]);
      if (i > 0 && bytes > SLACK * limits.bytes()) {
        return i;
      }
    }
    return end;
  }

  private static long bytes(List<PlainValues> plain, long id) {
    long bytes = 0;
    for (PlainValues values : plain) {
      bytes += values.bytes(id);
    }
    return bytes;
  }

  /** Only Lance can tell. */
  private boolean mayBeDeleted(long[] ids) {
    return key.equals(RowAddress.ID_COLUMN)
        && Arrays.stream(ids)
            .anyMatch(id -> table.fragment(RowAddress.fragment(id)).getDeletionFile() != null);
  }

  private boolean readThroughLance(
      FetchedRows rows, long[] ids, List<String> others, List<PlainValues> plain) {
    long total = 0;
    for (Read read : reads(ids, others)) {
      try (read) {
        for (Batch batch = read.next(); batch != null; batch = read.next()) {
          long bytes = read.fullBytes(batch);
          total += bytes;
          if (ids.length > 1 && total / OVERRUN > limits.bytes()) {
            rowsAtOnce = Math.min(ids.length / 2, limits.rowsOf((double) bytes / batch.rows()));
            batch.close();
            return false;
          }
          read.loadBlobs(batch);
          add(rows, batch, batch.longs(key), plain);
        }
      }
    }
    return true;
  }

  private static void add(FetchedRows rows, Batch batch, long[] ids, List<PlainValues> plain) {
    rows.add(batch, ids);
    plain.forEach(values -> batch.add(values.read(ids)));
  }

  private List<Read> reads(long[] ids, List<String> wanted) {
    if (table.scansByAddress()) {
      return List.of(Read.byAddress(table, wanted, ids, STEP_ROWS));
    }
    return steps(ids, STEP_ROWS).stream()
        .map(
            step ->
                key.equals(RowAddress.ID_COLUMN)
                    ? Read.byId(table, wanted, step)
                    : Read.byPosition(table, wanted, table.positions().of(step)))
        .toList();
  }

  private static List<long[]> steps(long[] ids, int rows) {
    List<long[]> steps = new ArrayList<>();
    for (int from = 0; from < ids.length; from += rows) {
      steps.add(Arrays.copyOfRange(ids, from, Math.min(ids.length, from + rows)));
    }
    return steps;
  }

  private AtlatlException unknown(long id) {
    return new AtlatlException(
        "The row id %d names no row in the Lance table %s. Take ids from a read of the same version."
            .formatted(id, table.version()));
  }
}
