package dev.atlatl.shard;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** Writes one shard, without holding its rows on the heap. Closing frees it, finished or not. */
public interface ShardWriter extends Closeable {
  void write(List<Row> batch) throws IOException;

  /** Builds the index, and leaves only the shard's own files in the folder. */
  void finish() throws IOException;
}
