package dev.atlatl.build;

import dev.atlatl.StorageException;
import dev.atlatl.shard.Backend;
import dev.atlatl.shard.Row;
import dev.atlatl.shard.ShardSpec;
import dev.atlatl.shard.ShardWriter;
import dev.atlatl.snapshot.Shard;
import dev.atlatl.snapshot.ShardAttempt;
import dev.atlatl.snapshot.ShardOutput;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What each task of a build does with its rows.
 *
 * @param writesPerSecond the most batches that one task writes in a second; 0 for no limit
 */
public record ShardJob(
    ShardOutput output, String backend, ShardSpec spec, int batchSize, double writesPerSecond)
    implements Serializable {

  /** Wide rows end a batch early. */
  private static final long MAX_BATCH_BYTES = 16 << 20;

  /** What one task wrote, with the sum of its ids' hashes. */
  public record Result(Shard shard, long idHashSum, Neighbours neighbours)
      implements Serializable {}

  public Result write(int shard, int attempt, Iterator<Row> rows, List<TestQuery> queries) {
    if (!rows.hasNext()) {
      return new Result(Shard.empty(shard), 0, new Neighbours(queries.size()));
    }
    NeighbourScan scan = new NeighbourScan(spec.schema(), queries, shard);
    long count = 0;
    long idHashSum = 0;
    try (ShardAttempt folder = output.begin(shard, attempt)) {
      try (ShardWriter writer = Backend.named(backend).create(spec, folder.folder())) {
        for (long due = System.nanoTime(); rows.hasNext(); ) {
          List<Row> batch = nextBatch(rows);
          due = awaitTurn(due);
          writer.write(batch);
          scan.add(batch);
          count += batch.size();
          idHashSum += batch.stream().mapToLong(row -> Row.hash(row.id())).sum();
        }
        writer.finish();
      } catch (IOException e) {
        throw new StorageException(
            "Cannot write shard "
                + shard
                + " in "
                + folder.folder()
                + ": "
                + e
                + ". Check the disk's room and permissions.",
            e);
      }
      return new Result(folder.commit(count), idHashSum, scan.neighbours());
    }
  }

  private List<Row> nextBatch(Iterator<Row> rows) {
    List<Row> batch = new ArrayList<>();
    for (long bytes = 0; batch.size() < batchSize && bytes < MAX_BATCH_BYTES && rows.hasNext(); ) {
      Row row = rows.next();
      batch.add(row);
      bytes += (long) row.vector().length * Float.BYTES + bytesOf(row.stored());
    }
    return batch;
  }

  private static long bytesOf(@Nullable Object value) {
    long bytes = 16;
    if (value instanceof String text) {
      bytes += text.length();
    } else if (value instanceof byte[] binary) {
      bytes += binary.length;
    } else if (value instanceof Map<?, ?> map) {
      bytes += bytesOf(map.values());
    } else if (value instanceof Collection<?> elements) {
      for (Object element : elements) {
        bytes += bytesOf(element);
      }
    }
    return bytes;
  }

  /** Waits until a write is due, and returns when the next one is. */
  private long awaitTurn(long due) throws IOException {
    if (writesPerSecond == 0) {
      return due;
    }
    try {
      TimeUnit.NANOSECONDS.sleep(due - System.nanoTime());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("The task was stopped");
    }
    return System.nanoTime() + (long) (1e9 / writesPerSecond);
  }
}
