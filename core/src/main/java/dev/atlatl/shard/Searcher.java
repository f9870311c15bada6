package dev.atlatl.shard;

import dev.atlatl.Entry;
import dev.atlatl.Hit;
import java.util.List;

/** An open snapshot. Thread-safe; it is closed only after its last search. */
public interface Searcher extends AutoCloseable {
  /**
   * Returns k hits whenever k rows are in scope, in the order of {@link Hit#NEAREST_FIRST}, with
   * the distances of {@code dev.atlatl.vector.Distance}.
   */
  List<Hit> search(Request request);

  /** What to state as an {@code Effort}'s contrast if this search is typical. */
  default double contrast(Request request) {
    return 0;
  }

  /** The rows in scope with this id: one for each context that has it. */
  List<Entry> find(Object id, Scope scope);

  /** Opens these shards now, as far as the cache has room. */
  void preload(int[] shards);

  @Override
  void close();
}
