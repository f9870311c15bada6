package dev.atlatl.shard;

import dev.atlatl.Entry;
import dev.atlatl.Hit;
import java.io.Closeable;
import java.util.List;

/** One open shard, under the contract of {@link Searcher}. It ignores the scope's shards. */
public interface ShardSearcher extends Closeable {
  List<Hit> search(Request request);

  List<Entry> find(Object id, Scope scope);
}
