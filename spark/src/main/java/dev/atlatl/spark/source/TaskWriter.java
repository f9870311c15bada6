package dev.atlatl.spark.source;

import dev.atlatl.lance.FragmentWriter;
import dev.atlatl.lance.Memory;
import dev.atlatl.lance.TableWrite;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.OutputMetrics;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.jspecify.annotations.Nullable;

/** Turns one task's rows into Arrow batches, cut by rows and bytes, for Lance to write. */
final class TaskWriter implements DataWriter<InternalRow> {
  private static final int BATCH_ROWS = 8192;
  private static final long BATCH_BYTES = 4 << 20;

  private final TableWrite table;
  private final int rowsPerFile;
  private final VectorSchemaRoot batch;
  private final ArrowSetters.Setter[] setters;
  private @Nullable FragmentWriter writer;
  private int rows;
  private long bytes;

  TaskWriter(TableWrite table, int rowsPerFile) {
    this.table = table;
    this.rowsPerFile = rowsPerFile;
    batch = VectorSchemaRoot.create(table.schema(), Memory.ALLOCATOR);
    setters =
        batch.getFieldVectors().stream().map(ArrowSetters::of).toArray(ArrowSetters.Setter[]::new);
  }

  @Override
  public void write(InternalRow row) {
    if (rows == 0) {
      batch.allocateNew();
    }
    for (int i = 0; i < setters.length; i++) {
      bytes += setters[i].set(rows, row, i);
    }
    if (++rows == BATCH_ROWS || bytes >= BATCH_BYTES) {
      flush();
    }
  }

  private void flush() {
    if (writer == null) {
      writer = table.newWriter(rowsPerFile);
    }
    batch.setRowCount(rows);
    writer.write(batch);
    OutputMetrics written = TaskContext.get().taskMetrics().outputMetrics();
    written.setRecordsWritten(written.recordsWritten() + rows);
    written.setBytesWritten(written.bytesWritten() + bytes);
    rows = 0;
    bytes = 0;
  }

  @Override
  public WriterCommitMessage commit() {
    if (rows > 0) {
      flush();
    }
    return new LanceWrite.Written(writer == null ? List.of() : writer.finish());
  }

  @Override
  public void abort() {}

  @Override
  public void close() {
    batch.close();
    if (writer != null) {
      writer.close();
    }
  }
}
