package dev.atlatl.filter;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.atlatl.schema.IndexSchema;
import org.jspecify.annotations.Nullable;

/** Finds the rows of one shard that match a filter, and remembers them. Thread-safe. */
public final class ShardFilter {
  private static final long CACHE_BYTES_PER_ROW = 16;
  private static final long MIN_CACHE_BYTES = 256 << 10;

  private final int rows;
  private final RowSelector selector;

  /** Made on first use, so that searches without a filter load no cache classes. */
  private volatile @Nullable Cache<Filter, RowSet> results;

  public ShardFilter(IndexSchema schema, int rows, ColumnReader columns) {
    this.rows = rows;
    this.selector = new RowSelector(schema.stored().size(), rows, columns);
  }

  public RowSet matching(Filter filter) {
    Cache<Filter, RowSet> cache = results;
    if (cache == null) {
      cache = newCache(); // if two threads race here, one result is forgotten
      results = cache;
    }
    RowSet found = cache.getIfPresent(filter);
    if (found == null) {
      found = selector.select(filter.condition);
      cache.put(filter, found);
    }
    return found;
  }

  private Cache<Filter, RowSet> newCache() {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .softValues()
        .maximumWeight(MIN_CACHE_BYTES + CACHE_BYTES_PER_ROW * rows)
        .weigher(
            (Filter filter, RowSet found) ->
                (int) Math.min(Integer.MAX_VALUE, filter.bytes + found.bytes()))
        .build();
  }
}
