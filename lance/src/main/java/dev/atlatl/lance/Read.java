package dev.atlatl.lance;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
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
    ScanOptions.Builder options = within(addresses).batchSize(batchRows);
    boolean isRange =
        addresses[addresses.length - 1] - addresses[0] == addresses.length - 1
            && table.fragment(RowAddress.fragment(addresses[0])).getDeletionFile() == null;
    if (isRange) {
      options.offset(RowAddress.offset(addresses[0])).limit(addresses.length);
      return scan(table, columns, options);
    }
    return scanFor(table, columns, addresses, options);
  }

  /** Lance would otherwise plan over all fragments. */
  private static ScanOptions.Builder within(long[] addresses) {
    return new ScanOptions.Builder()
        .fragmentIds(Arrays.stream(addresses).mapToObj(RowAddress::fragment).distinct().toList());
  }

  private static Read scanFor(
      OpenTable table, List<String> columns, long[] ids, ScanOptions.Builder options) {
    String filter =
        Arrays.stream(ids)
            .mapToObj(Long::toString)
            .collect(joining(",", RowAddress.ID_COLUMN + " IN (", ")"));
    return scan(table, columns, options.filter(filter));
  }

  /** With stable row ids, a scan for ids takes time by the table's size. */
  static Read byId(OpenTable table, List<String> columns, long[] ids) {
    if (needsScan(table, columns)) {
      return scanFor(table, columns, ids, new ScanOptions.Builder());
    }
    return new Read(
        table, columns, () -> table.dataset().takeRows(boxed(ids), toAskFor(table, columns)));
  }

  /** For ascending positions, which count the live rows of the whole table. */
  static Read byPosition(OpenTable table, List<String> columns, long[] positions) {
    if (!needsScan(table, columns)) {
      return asStored(table, columns, positions);
    }
    return new Read(
        table,
        columns,
        () -> {
          List<String> names = List.of(RowAddress.ID_COLUMN, RowAddress.ADDRESS_COLUMN);
          try (Read read = asStored(table, names, positions);
              Batch rows = Objects.requireNonNull(read.next())) {
            ScanOptions.Builder options = within(rows.longs(RowAddress.ADDRESS_COLUMN));
            return scanFor(table, columns, rows.longs(RowAddress.ID_COLUMN), options).start.call();
          }
        });
  }

  /** The same in one batch, but with JSON in Lance's binary form. */
  static Read asStored(OpenTable table, List<String> columns, long[] positions) {
    return new Read(
        table, columns, () -> table.dataset().take(boxed(positions), toAskFor(table, columns)));
  }

  /** Only a scan turns JSON into text. */
  private static boolean needsScan(OpenTable table, List<String> columns) {
    return columns.stream()
        .anyMatch(name -> !RowAddress.isRowColumn(name) && Extensions.isJson(table.field(name)));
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
