package dev.atlatl.snapshot;

import java.io.Serializable;
import java.util.List;

/**
 * What one task attempt wrote.
 *
 * @param folder relative to the index
 * @param checkpointId names the content of the files
 */
public record Shard(
    int number, long rows, int attempt, String folder, String checkpointId, List<StoredFile> files)
    implements Serializable {

  public long bytes() {
    return files.stream().mapToLong(StoredFile::bytes).sum();
  }
}
