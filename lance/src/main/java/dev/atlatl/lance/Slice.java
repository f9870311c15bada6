package dev.atlatl.lance;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.lance.FragmentMetadata;

/**
 * One of several equal parts of a fragment.
 *
 * @param liveRows the fragment's rows without the deleted ones
 * @param storedRows the fragment's rows with them
 * @param rowBytes the average size of a row of the columns to read
 */
public record Slice(
    int fragment, long liveRows, long storedRows, double rowBytes, int part, int parts)
    implements Serializable {

  /** Cuts a table, in its order, into groups of slices of at most about the given size. */
  public static List<List<Slice>> plan(
      OpenTable table, List<String> columns, long groupBytes, long bytesPerOpen) {
    List<List<Slice>> groups = new ArrayList<>();
    double filled = Double.POSITIVE_INFINITY;
    for (FragmentMetadata fragment : table.fragments()) {
      long rows = fragment.getNumRows();
      double rowBytes = table.statistics().rowBytes(columns, fragment);
      // The slack keeps a fragment that is just over the size in one piece.
      int parts = (int) Math.min(rows, (long) Math.ceil(rows * rowBytes / groupBytes / 1.05));
      for (int part = 0; part < parts; part++) {
        double bytes = rows * rowBytes / parts;
        if (filled + bytes > groupBytes * 1.05) {
          groups.add(new ArrayList<>());
          filled = 0;
        }
        groups
            .get(groups.size() - 1)
            .add(
                new Slice(
                    fragment.getId(), rows, fragment.getPhysicalRows(), rowBytes, part, parts));
        filled += bytes + bytesPerOpen;
      }
    }
    return groups;
  }

  /** The same rows, for reading other columns. */
  public Slice reading(List<String> columns, OpenTable table) {
    double bytes = table.statistics().rowBytes(columns, table.fragment(fragment));
    return new Slice(fragment, liveRows, storedRows, bytes, part, parts);
  }

  public long rows() {
    return endLiveRow() - firstLiveRow();
  }

  /** With stable row ids, Lance can take seconds to filter a fragment, and would for each part. */
  public boolean takesFilter(OpenTable table) {
    return parts == 1 || table.scansByAddress();
  }

  long rowsIn(long bytes) {
    return Math.max(1, Math.round(bytes / rowBytes));
  }

  long firstLiveRow() {
    return liveRows * part / parts;
  }

  private long endLiveRow() {
    return liveRows * (part + 1) / parts;
  }

  /** Lance counts an offset after the filter, so a filtered scan is cut by address instead. */
  String restrict(String filter) {
    if (parts == 1) {
      return filter;
    }
    long first = RowAddress.of(fragment, storedRows * part / parts);
    long end = RowAddress.of(fragment, storedRows * (part + 1) / parts);
    return "(" + filter + ") AND _rowaddr >= " + first + " AND _rowaddr < " + end;
  }
}
