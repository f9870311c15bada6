package dev.atlatl.lance.backend;

import dev.atlatl.Metric;
import dev.atlatl.lance.Memory;
import dev.atlatl.lance.RowAddress;
import dev.atlatl.snapshot.Effort;
import dev.atlatl.table.ShardTable;
import dev.atlatl.table.TableColumn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jspecify.annotations.Nullable;
import org.lance.Dataset;
import org.lance.ReadOptions;
import org.lance.ipc.LanceScanner;
import org.lance.ipc.Query;
import org.lance.ipc.ScanOptions;

/** Reads what {@link LanceWriter} wrote. */
final class LanceShard implements ShardTable {
  private static final int MAX_CANDIDATES = 100_000;
  private static final double EF_PER_PARTITION = 8;

  private final Dataset dataset;
  private final Dataset indexed;
  private final Metric metric;

  LanceShard(Path folder, Metric metric) {
    this.dataset = open(folder, new ReadOptions.Builder());
    this.indexed = openForIndex(folder);
    this.metric = metric;
  }

  /**
   * Lance 7 keeps an index's open files in the metadata cache, and they refer back to that cache,
   * so neither is ever freed. The index itself is in another cache, and stays in memory.
   */
  static Dataset openForIndex(Path folder) {
    return open(folder, new ReadOptions.Builder().setMetadataCacheSizeBytes(0));
  }

  private static Dataset open(Path folder, ReadOptions.Builder options) {
    return Memory.openDataset().uri(folder.toString()).readOptions(options.build()).build();
  }

  @Override
  public int maxNearest() {
    return MAX_CANDIDATES;
  }

  @Override
  public int[] nearest(float[] vector, int count, @Nullable Effort effort) throws IOException {
    Query.Builder query =
        new Query.Builder()
            .setColumn("vector")
            .setKey(vector)
            .setK(count)
            .setDistanceType(VectorIndex.distanceType(metric))
            .setUseIndex(effort != null);
    if (effort != null) {
      int hits = (int) (count / effort.depth());
      double breadth = effort.breadth() * Effort.growthFor(hits);
      query
          .setEf((int) Math.max(breadth, 2.0 * count))
          .setNprobes((int) Math.ceil(breadth / EF_PER_PARTITION));
    }
    ScanOptions options =
        new ScanOptions.Builder()
            .nearest(query.build())
            .columns(List.of("_distance"))
            .withRowId(true)
            .build();
    IntStream.Builder rows = IntStream.builder();
    try (LanceScanner scanner = indexed.newScan(options);
        ArrowReader reader = scanner.scanBatches()) {
      while (reader.loadNextBatch()) {
        UInt8Vector ids =
            (UInt8Vector) reader.getVectorSchemaRoot().getVector(RowAddress.ID_COLUMN);
        for (int i = 0; i < ids.getValueCount(); i++) {
          rows.add(Math.toIntExact(ids.get(i)));
        }
      }
    } catch (Exception e) {
      throw new IOException(e);
    }
    return rows.build().toArray();
  }

  @Override
  public @Nullable Object[][] read(List<TableColumn> columns, int[] rows) throws IOException {
    @Nullable Object[][] values = new Object[columns.size()][rows.length];
    List<String> names = columns.stream().map(TableColumn::name).toList();
    int filled = 0;
    try (ArrowReader reader =
        dataset.takeRows(Arrays.stream(rows).asLongStream().boxed().toList(), names)) {
      while (reader.loadNextBatch()) {
        VectorSchemaRoot batch = reader.getVectorSchemaRoot();
        for (int i = 0; i < values.length; i++) {
          FieldVector column = batch.getVector(names.get(i));
          for (int row = 0; row < batch.getRowCount(); row++) {
            values[i][filled + row] = ArrowValues.get(column, row);
          }
        }
        filled += batch.getRowCount();
      }
    }
    if (filled != rows.length) {
      throw new IOException("Lance gave " + filled + " of " + rows.length + " rows");
    }
    return values;
  }

  @Override
  public void close() {
    try (indexed) {
      dataset.close();
    }
  }
}
