package dev.atlatl.spark.join;

import dev.atlatl.Query;
import dev.atlatl.search.OpenSnapshot;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/** A step that takes queries to the index. Each task has a copy, which holds the index open. */
abstract class IndexFunction extends JoinFunction {
  private static final long serialVersionUID = 1;

  final QueryReader reader;
  private final PinnedIndex.Address address;
  private final Duration keepOpen;

  /** It keeps a temporary index alive while the driver has a plan or an RDD that searches it. */
  @SuppressWarnings("UnusedVariable")
  private final transient @Nullable Object owner;

  private transient OpenIndexes.@Nullable Lease lease;
  private transient long position;

  IndexFunction(
      String name,
      PinnedIndex index,
      Duration keepOpen,
      QueryReader reader,
      List<DataType> inputs,
      StructType row) {
    super(name, index.address() + ", " + reader, inputs, row);
    this.reader = reader;
    this.keepOpen = keepOpen;
    address = index.address();
    owner = index.owner();
  }

  final @Nullable Query read(InternalRow row) {
    return reader.read(row, ++position);
  }

  final <T> T withIndex(int part, Function<OpenSnapshot, T> work) {
    if (lease == null) {
      TaskContext task = TaskContext.get();
      OpenIndexes.Lease taken = OpenIndexes.lease(address, part, keepOpen);
      if (task == null) {
        // The optimizer evaluates a function of constants on the driver.
        try (taken) {
          return taken.snapshot().with(work);
        }
      }
      lease = taken;
      task.addTaskCompletionListener((TaskCompletionListener) done -> taken.close());
    }
    return lease.snapshot().with(work);
  }
}
