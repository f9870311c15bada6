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

  /** A shard that got no rows, and so has no files. */
  public static Shard empty(int number) {
    return new Shard(number, 0, 0, "", "", List.of());
  }

  /** One of its files, with a path that is relative to the index. */
  StoredFile inIndex(StoredFile file) {
    return new StoredFile(folder + "/" + file.path(), file.bytes(), file.crc32c());
  }

  public long bytes() {
    return files.stream().mapToLong(StoredFile::bytes).sum();
  }
}
