package dev.atlatl.spark.fetch;

import dev.atlatl.lance.FetchedRows;
import dev.atlatl.lance.RowFetcher;
import dev.atlatl.spark.catalyst.Catalyst;
import dev.atlatl.spark.source.ArrowColumn;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.apache.spark.PartitionEvaluator;
import org.apache.spark.PartitionEvaluatorFactory;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** Gathers a partition's rows into batches, fetches each, and returns them in their order. */
final class FetchIterator extends scala.collection.AbstractIterator<InternalRow> {
  record Metrics(SQLMetric rows, SQLMetric bytes, SQLMetric nanos) implements Serializable {}

  /**
   * What a task needs.
   *
   * @param rowOrdinal the input column that names the Lance row
   * @param results over the input's columns, followed by the fetched ones
   */
  record Factory(FetchSpec spec, int rowOrdinal, List<Expression> results, Metrics metrics)
      implements PartitionEvaluatorFactory<InternalRow, InternalRow> {
    @Override
    public PartitionEvaluator<InternalRow, InternalRow> createEvaluator() {
      return (partition, inputs) -> {
        Iterator<InternalRow> input = inputs.head();
        return input.hasNext() ? new FetchIterator(this, input) : input;
      };
    }
  }

  private final Factory job;
  private final Iterator<InternalRow> input;
  private final RowFetcher fetcher;
  private final UnsafeProjection projection;
  private final InternalRow nulls;
  private final JoinedRow joined = new JoinedRow();
  private final Deque<InternalRow> waiting = new ArrayDeque<>();

  private @Nullable FetchedRows fetched;
  private List<ColumnarBatch> views = List.of();
  private int ready;

  private FetchIterator(Factory job, Iterator<InternalRow> input) {
    this.job = job;
    this.input = input;
    fetcher = job.spec.newFetcher();
    projection = UnsafeProjection.create(Catalyst.<Expression>seq(job.results));
    nulls = new GenericInternalRow(job.spec.columns().size());
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> release());
  }

  @Override
  public boolean hasNext() {
    return !waiting.isEmpty() || input.hasNext();
  }

  @Override
  public InternalRow next() {
    while (ready == 0) {
      fetchBatch();
    }
    ready--;
    InternalRow light = waiting.remove();
    return projection.apply(joined.apply(light, heavy(light)));
  }

  private InternalRow heavy(InternalRow light) {
    if (light.isNullAt(job.rowOrdinal)) {
      return nulls;
    }
    long id = light.getLong(job.rowOrdinal);
    FetchedRows rows = Objects.requireNonNull(fetched);
    return views.get(rows.batchOf(id)).getRow(rows.rowOf(id));
  }

  /** Leaves no row ready if the batch proved too large; the next one is smaller. */
  private void fetchBatch() {
    release();
    int rows = gather(fetcher.rowsAtOnce());
    long[] ids =
        waiting.stream()
            .limit(rows)
            .filter(row -> !row.isNullAt(job.rowOrdinal))
            .mapToLong(row -> row.getLong(job.rowOrdinal))
            .toArray();
    long start = System.nanoTime();
    fetched = fetcher.fetch(ids).orElse(null);
    job.metrics.nanos.add(System.nanoTime() - start);
    if (fetched != null) {
      views = fetched.batches().stream().map(b -> ArrowColumn.view(b, job.spec.columns())).toList();
      ready = rows;
      job.metrics.rows.add(rows);
      job.metrics.bytes.add(fetched.bytes());
    }
  }

  /** The waiting rows count against the batch's bytes too, since they may be heavy themselves. */
  private int gather(int rows) {
    long bytes = 0;
    while (waiting.size() < rows && bytes < job.spec.limits().bytes() && input.hasNext()) {
      InternalRow row = input.next().copy();
      bytes += row instanceof UnsafeRow packed ? packed.getSizeInBytes() : 0;
      waiting.add(row);
    }
    if (waiting.isEmpty()) {
      throw new NoSuchElementException();
    }
    return Math.min(rows, waiting.size());
  }

  private void release() {
    if (fetched != null) {
      fetched.close();
      fetched = null;
    }
  }
}
