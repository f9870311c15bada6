package dev.atlatl.lance;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;
import org.lance.ipc.LanceScanner;
import org.lance.ipc.ScanOptions;

/**
 * One call that reads rows, started when its first batch is asked for, with its failures explained.
 * The columns may include the row id and the row address.
 */
final class Read implements AutoCloseable {
  private final OpenTable table;
  private final List<String> blobColumns;
  private final Callable<ArrowReader> start;
  private @Nullable ArrowReader reader;

  private Read(OpenTable table, List<String> columns, Callable<ArrowReader> start) {
    this.table = table;
    this.blobColumns = blobColumns(table, columns);
    this.start = start;
  }

  static Read scan(OpenTable table, List<String> columns, ScanOptions.Builder options) {
    List<String> asked = toAskFor(table, columns);
    options
        .columns(asked.stream().filter(name -> !RowAddress.isRowColumn(name)).toList())
        .withRowId(asked.contains(RowAddress.ID_COLUMN))
        .withRowAddress(asked.contains(RowAddress.ADDRESS_COLUMN));
    return new Read(
        table,
        columns,
        () -> {
          try (LanceScanner scanner = table.dataset().newScan(options.build())) {
            return scanner.scanBatches();
          }
        });
  }

  /** For ascending addresses of stored rows. Lance's {@code takeRows} would copy twice more. */
  static Read byAddress(OpenTable table, List<String> columns, long[] addresses, int batchRows) {
    // Lance would otherwise plan over all fragments.
    List<Integer> fragments =
        Arrays.stream(addresses).mapToObj(RowAddress::fragment).distinct().toList();
    ScanOptions.Builder options =
        new ScanOptions.Builder().fragmentIds(fragments).batchSize(batchRows);
    boolean isRange =
        addresses[addresses.length - 1] - addresses[0] == addresses.length - 1
            && table.fragment(fragments.get(0)).getDeletionFile() == null;
    if (isRange) {
      options.offset(RowAddress.offset(addresses[0])).limit(addresses.length);
      return scan(table, columns, options);
    }
    String filter =
        Arrays.stream(addresses)
            .mapToObj(Long::toString)
            .collect(joining(",", RowAddress.ID_COLUMN + " IN (", ")"));
    return scan(table, columns, options.filter(filter));
  }

  /** With stable row ids, a scan for ids would take time by the table's size. */
  static Read byId(OpenTable table, List<String> columns, long[] ids) {
    return new Read(
        table, columns, () -> table.dataset().takeRows(boxed(ids), toAskFor(table, columns)));
  }

  /** Positions count the live rows of the whole table. */
  static Read byPosition(OpenTable table, List<String> columns, long[] positions) {
    return new Read(
        table, columns, () -> table.dataset().take(boxed(positions), toAskFor(table, columns)));
  }

  private static List<Long> boxed(long[] values) {
    return Arrays.stream(values).boxed().toList();
  }

  /** Blobs are opened by row id, and Lance needs at least one column. */
  private static List<String> toAskFor(OpenTable table, List<String> columns) {
    List<String> asked = new ArrayList<>(columns);
    if (columns.isEmpty()) {
      asked.add(RowAddress.ADDRESS_COLUMN);
    } else if (!blobColumns(table, columns).isEmpty() && !columns.contains(RowAddress.ID_COLUMN)) {
      asked.add(RowAddress.ID_COLUMN);
    }
    return asked;
  }

  private static List<String> blobColumns(OpenTable table, List<String> columns) {
    return columns.stream()
        .filter(name -> !RowAddress.isRowColumn(name) && Blobs.isBlob(table.field(name)))
        .toList();
  }

  /** The next batch, whose blobs are not loaded yet, or null at the end. */
  @Nullable Batch next() {
    try {
      if (reader == null) {
        reader = start.call();
      }
      return reader.loadNextBatch() ? new Batch(reader) : null;
    } catch (Exception e) {
      throw table.readFailure(e);
    }
  }

  /** The size that a batch will have with its blobs. */
  long fullBytes(Batch batch) {
    return batch.bytes()
        + blobColumns.stream().mapToLong(name -> new Blobs(batch.column(name)).bytes()).sum();
  }

  void loadBlobs(Batch batch) {
    try {
      for (String name : blobColumns) {
        new Blobs(batch.column(name)).load(table.dataset(), batch);
      }
    } catch (IOException | RuntimeException e) {
      batch.close();
      throw table.readFailure(e);
    }
  }

  /** Reads to the end, without blobs. A batch is valid only during its call. */
  void forEach(Consumer<Batch> use) {
    try (this) {
      for (Batch next = next(); next != null; next = next()) {
        try (Batch batch = next) {
          use.accept(batch);
        }
      }
    }
  }

  /** Reads to the end, and returns the row addresses. */
  long[] addresses() {
    LongStream.Builder addresses = LongStream.builder();
    forEach(batch -> Arrays.stream(batch.longs(RowAddress.ADDRESS_COLUMN)).forEach(addresses));
    return addresses.build().toArray();
  }

  @Override
  public void close() {
    try {
      if (reader != null) {
        reader.close();
      }
    } catch (IOException e) {
      throw table.readFailure(e);
    }
  }
}
