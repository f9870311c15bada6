package dev.atlatl.filter;

import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The columns of one shard. Any thread may ask for a column. */
@FunctionalInterface
public interface ColumnReader {
  /** The position of the id. */
  int ID = -1;

  /**
   * The values of a column by row. One thread uses the result for one ascending pass, then drops
   * it.
   *
   * @param position in {@code IndexSchema.stored()}, or {@link #ID}
   */
  IntFunction<@Nullable Object> column(int position);
}
