package dev.atlatl.shard;

import dev.atlatl.filter.Filter;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a search or lookup may see, and the columns that it returns.
 *
 * @param shards none of them is empty
 * @param filter the user's filter and context together
 * @param payload positions in {@code IndexSchema.stored()}
 */
@SuppressWarnings("ArrayRecordComponent")
public record Scope(int[] shards, @Nullable Filter filter, int[] payload) {
  public Scope withShards(int... others) {
    return new Scope(others, filter, payload);
  }
}
