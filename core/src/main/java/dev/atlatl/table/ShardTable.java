package dev.atlatl.table;

import dev.atlatl.snapshot.Effort;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An open shard whose rows are numbered from 0 in the order of writing. Thread-safe. */
public interface ShardTable extends Closeable {
  /** The largest count that {@link #nearest} takes. */
  int maxNearest();

  /**
   * The numbers of up to {@code count} rows near the query, in any order.
   *
   * @param effort null for the very nearest, but for rounding and ties
   */
  int[] nearest(float[] query, int count, @Nullable Effort effort) throws IOException;

  /** The plain values of some existing rows, which ascend: one array for each column. */
  @Nullable Object[][] read(List<TableColumn> columns, int[] rows) throws IOException;
}
