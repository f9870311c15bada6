package dev.atlatl.lance.backend;

import dev.atlatl.lance.FragmentWriter;
import dev.atlatl.lance.Memory;
import dev.atlatl.lance.TableLocation;
import dev.atlatl.lance.TableWrite;
import dev.atlatl.shard.Row;
import dev.atlatl.shard.ShardSpec;
import dev.atlatl.shard.ShardWriter;
import dev.atlatl.storage.StorageOptions;
import dev.atlatl.table.TableLayout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;
import org.lance.Dataset;
import org.lance.FragmentMetadata;

/** Streams a shard's rows into a dataset of one fragment, so that row n has the row id n. */
final class LanceWriter implements ShardWriter {
  private final Path folder;
  private final TableLayout layout;
  private final VectorIndex index;
  private final Schema schema;
  private final TableWrite table;
  private final FragmentWriter writer;
  private int rows;

  LanceWriter(ShardSpec spec, Path folder) {
    this.folder = folder;
    this.layout = TableLayout.of(spec.schema());
    this.index = new VectorIndex(spec);
    this.schema =
        new Schema(
            Stream.concat(layout.scalars().stream(), Stream.of(layout.vector()))
                .map(column -> ArrowValues.field(column, spec.schema().dim()))
                .toList());
    this.table =
        TableWrite.create(TableLocation.of(folder.toString(), StorageOptions.NONE), schema, false);
    this.writer = table.newWriter(Integer.MAX_VALUE);
  }

  @Override
  public void write(List<Row> batch) throws IOException {
    try (VectorSchemaRoot root = VectorSchemaRoot.create(schema, Memory.ALLOCATOR)) {
      root.getFieldVectors().forEach(column -> column.setInitialCapacity(batch.size()));
      root.allocateNew();
      for (int row = 0; row < batch.size(); row++) {
        List<@Nullable Object> values = layout.scalarsOf(batch.get(row));
        for (int i = 0; i < values.size(); i++) {
          ArrowValues.set(root.getVector(i), row, values.get(i));
        }
        ArrowValues.set(root.getVector(values.size()), row, batch.get(row).vector());
      }
      root.setRowCount(batch.size());
      writer.write(root);
    }
    rows = Math.addExact(rows, batch.size());
  }

  @Override
  public void finish() throws IOException {
    List<FragmentMetadata> fragments = writer.finish();
    if (fragments.size() != 1) {
      throw new IOException("A lance shard holds at most 90 GB. Use more shards");
    }
    table.commit(fragments);
    try (Dataset dataset = LanceShard.openForIndex(folder)) {
      index.build(dataset, layout.vector().name(), rows);
    }
  }

  @Override
  public void close() {
    writer.close();
  }
}
