package dev.atlatl.spark.source;

import dev.atlatl.lance.TableWrite;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.lance.FragmentMetadata;

/** Tasks write files, and the driver commits those of each partition's winning attempt. */
record LanceWrite(TableWrite table, int rowsPerFile)
    implements Write, BatchWrite, DataWriterFactory {
  record Written(List<FragmentMetadata> fragments) implements WriterCommitMessage {}

  @Override
  public BatchWrite toBatch() {
    return this;
  }

  @Override
  public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
    return this;
  }

  @Override
  public DataWriter<InternalRow> createWriter(int partition, long task) {
    return new TaskWriter(table, rowsPerFile);
  }

  @Override
  public void commit(WriterCommitMessage[] tasks) {
    table.commit(
        Arrays.stream(tasks).flatMap(task -> ((Written) task).fragments().stream()).toList());
  }

  /** Deletes nothing, since a commit that failed to answer may have happened. */
  @Override
  public void abort(WriterCommitMessage[] tasks) {}

  @Override
  public String toString() {
    return "Lance " + table.location();
  }
}
