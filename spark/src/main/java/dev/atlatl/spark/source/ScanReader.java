package dev.atlatl.spark.source;

import dev.atlatl.lance.Batch;
import dev.atlatl.lance.Slice;
import dev.atlatl.lance.SliceReader;
import dev.atlatl.lance.TableVersion;
import java.util.List;
import java.util.Objects;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** One task of a scan. */
final class ScanReader implements PartitionReader<ColumnarBatch> {
  record Task(List<Slice> slices) implements InputPartition {}

  record Factory(TableVersion version, StructType schema, @Nullable String filter, long limit)
      implements PartitionReaderFactory {
    @Override
    public boolean supportColumnarReads(InputPartition task) {
      return true;
    }

    @Override
    public PartitionReader<ColumnarBatch> createColumnarReader(InputPartition task) {
      List<String> columns = LanceScan.storedColumns(schema);
      return new ScanReader(
          schema, new SliceReader(version.open(), ((Task) task).slices(), columns, filter, limit));
    }

    @Override
    public PartitionReader<InternalRow> createReader(InputPartition task) {
      throw new UnsupportedOperationException("Lance is read by columns");
    }
  }

  private final StructType schema;
  private final SliceReader reader;
  private @Nullable Batch batch;

  private ScanReader(StructType schema, SliceReader reader) {
    this.schema = schema;
    this.reader = reader;
  }

  @Override
  public boolean next() {
    closeBatch();
    batch = reader.next();
    if (batch != null) {
      TaskContext.get().taskMetrics().inputMetrics().incBytesRead(batch.bytes());
    }
    return batch != null;
  }

  @Override
  public ColumnarBatch get() {
    return ArrowColumn.view(Objects.requireNonNull(batch), schema);
  }

  private void closeBatch() {
    if (batch != null) {
      batch.close();
      batch = null;
    }
  }

  @Override
  public void close() {
    closeBatch();
    reader.close();
  }
}
