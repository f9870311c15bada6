package dev.atlatl.lance;

import dev.atlatl.AtlatlException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.lance.Fragment;
import org.lance.FragmentMetadata;
import org.lance.WriteParams;

/**
 * Streams batches into data files, which no reader sees before a commit. Callers push and Lance
 * pulls, so Lance runs on a thread of its own, behind a short queue.
 */
public final class FragmentWriter implements AutoCloseable {
  private final TableLocation location;
  private final BlockingQueue<Optional<ArrowRecordBatch>> queue = new ArrayBlockingQueue<>(2);
  private final FutureTask<List<FragmentMetadata>> writing;

  FragmentWriter(TableLocation location, Schema schema, WriteParams params) {
    this.location = location;
    writing =
        new FutureTask<>(
            () -> {
              try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(Memory.ALLOCATOR)) {
                Data.exportArrayStream(Memory.ALLOCATOR, new QueueReader(schema), stream);
                return Fragment.write()
                    .datasetUri(location.uri())
                    .data(stream)
                    .writeParams(params)
                    .execute();
              }
            });
    Thread thread = new Thread(writing, "lance-writer");
    thread.setDaemon(true);
    thread.start();
  }

  /** Takes over the rows' memory: the caller allocates anew before it fills the vectors again. */
  public void write(VectorSchemaRoot rows) {
    ArrowRecordBatch batch = new VectorUnloader(rows).getRecordBatch();
    rows.clear();
    try {
      if (!offer(Optional.of(batch))) {
        batch.close();
        writing.get();
      }
    } catch (ExecutionException | InterruptedException e) {
      throw failure(e);
    }
  }

  /** Ends the files and returns their fragments. */
  public List<FragmentMetadata> finish() {
    try {
      offer(Optional.empty());
      return writing.get();
    } catch (ExecutionException | InterruptedException e) {
      throw failure(e);
    }
  }

  /** Returns false if Lance stopped, and so will never make room. */
  private boolean offer(Optional<ArrowRecordBatch> batch) throws InterruptedException {
    while (!writing.isDone()) {
      if (queue.offer(batch, 50, TimeUnit.MILLISECONDS)) {
        return true;
      }
    }
    return false;
  }

  private AtlatlException failure(Exception e) {
    if (e instanceof InterruptedException) {
      Thread.currentThread().interrupt();
    }
    return new AtlatlException(
        "Cannot write to the Lance table %s: %s".formatted(location, e.getMessage()), e);
  }

  /** Drops what is not written yet. Lance's own cleanup removes files that no version lists. */
  @Override
  public void close() {
    for (var batch = queue.poll(); batch != null; batch = queue.poll()) {
      batch.ifPresent(ArrowRecordBatch::close);
    }
    queue.add(Optional.empty());
  }

  private final class QueueReader extends ArrowReader {
    private final Schema schema;

    QueueReader(Schema schema) {
      super(Memory.ALLOCATOR);
      this.schema = schema;
    }

    @Override
    public boolean loadNextBatch() throws IOException {
      prepareLoadNextBatch();
      try {
        Optional<ArrowRecordBatch> batch = queue.take();
        batch.ifPresentOrElse(this::loadRecordBatch, () -> queue.offer(batch));
        return batch.isPresent();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException(e);
      }
    }

    @Override
    public long bytesRead() {
      return 0;
    }

    @Override
    protected void closeReadSource() {}

    @Override
    protected Schema readSchema() {
      return schema;
    }
  }
}
