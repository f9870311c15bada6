package dev.atlatl.lance;

import dev.atlatl.AtlatlException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * Fetches columns by row id, for one thread. It cuts a fetch before known {@link LargeValues}.
 * Since not all are known, it also follows the sizes that it sees, and gives up a read that grows
 * far too large.
 */
public final class RowFetcher {
  private static final int FIRST_ROWS = 16;
  private static final int STEP_ROWS = 64;
  private static final int OVERRUN = 4;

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
    int fitting = fitting(ids);
    if (fitting < ids.length) {
      rowsAtOnce = fitting;
      return Optional.empty();
    }
    try {
      if (!readInto(rows, distinct)) {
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
      throw e;
    }
  }

  /** How many of the first ids fit a batch, by the large values that are known before a read. */
  private int fitting(long[] ids) {
    return byAddress
        ? (int) table.largeValues().at(ids, columns).end(0, ids.length, limits.bytes())
        : ids.length;
  }

  private boolean readInto(FetchedRows rows, long[] ids) {
    for (Read read : reads(ids)) {
      try (read) {
        for (Batch batch = read.next(); batch != null; batch = read.next()) {
          long bytes = read.fullBytes(batch);
          if (ids.length > 1 && (rows.bytes() + bytes) / OVERRUN > limits.bytes()) {
            rowsAtOnce = Math.min(ids.length / 2, limits.rowsOf((double) bytes / batch.rows()));
            batch.close();
            return false;
          }
          read.loadBlobs(batch);
          rows.add(batch, batch.longs(key));
        }
      }
    }
    return true;
  }

  private List<Read> reads(long[] ids) {
    if (table.scansByAddress()) {
      return List.of(Read.byAddress(table, columns, ids, STEP_ROWS));
    }
    List<Read> reads = new ArrayList<>();
    for (int from = 0; from < ids.length; from += STEP_ROWS) {
      long[] step = Arrays.copyOfRange(ids, from, Math.min(ids.length, from + STEP_ROWS));
      reads.add(
          key.equals(RowAddress.ID_COLUMN)
              ? Read.byId(table, columns, step)
              : Read.byPosition(table, columns, table.positions().of(step)));
    }
    return reads;
  }

  private AtlatlException unknown(long id) {
    return new AtlatlException(
        "The row id %d names no row in the Lance table %s. Take ids from a read of the same version."
            .formatted(id, table.version()));
  }
}
