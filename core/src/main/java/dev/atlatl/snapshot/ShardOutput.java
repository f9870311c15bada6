package dev.atlatl.snapshot;

import dev.atlatl.storage.Storage;
import dev.atlatl.storage.StorageOptions;
import java.io.Serializable;

/** Where the shards of one run go. It travels to the tasks. */
public record ShardOutput(String location, StorageOptions options, String run)
    implements Serializable {

  /** Starts a task attempt, in a folder that no other has, even with the same numbers. */
  public ShardAttempt begin(int shard, int attempt) {
    Storage storage = Storage.open(location, options);
    try {
      return new ShardAttempt(storage, this, shard, attempt);
    } catch (RuntimeException e) {
      storage.close();
      throw e;
    }
  }
}
