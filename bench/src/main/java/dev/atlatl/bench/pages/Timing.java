package dev.atlatl.bench.pages;

import java.util.Arrays;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The median time of a query, planning included, and the bytes that one run shuffles. */
record Timing(double seconds, long shuffleBytes) {
  private static final int MIN_RUNS = Integer.getInteger("runs", 3);
  private static final long MIN_NANOS = 1_500_000_000L;

  /** Spark's planner takes many runs of a short query to be compiled. */
  private static final long WARM_UP_NANOS = 5_000_000_000L;

  private static final long LONG_RUN_NANOS = 900_000_000L;
  private static final long CLEANING_NANOS = 300_000_000L;

  /** Spark's noop sink takes every row whole. Short queries run more often, to warm up as well. */
  static Timing of(SparkContext context, Supplier<Dataset<Row>> query) throws TimeoutException {
    runs(query, 1, WARM_UP_NANOS);
    context.listenerBus().waitUntilEmpty();
    AtomicLong bytes = new AtomicLong();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onStageCompleted(SparkListenerStageCompleted stage) {
            bytes.addAndGet(stage.stageInfo().taskMetrics().shuffleWriteMetrics().bytesWritten());
          }
        };
    context.addSparkListener(listener);
    long[] nanos = runs(query, MIN_RUNS, MIN_NANOS);
    context.listenerBus().waitUntilEmpty();
    context.removeSparkListener(listener);
    Arrays.sort(nanos);
    return new Timing(nanos[nanos.length / 2] / 1e9, bytes.get() / nanos.length);
  }

  private static long[] runs(Supplier<Dataset<Row>> query, int atLeast, long forNanos) {
    long[] nanos = {};
    while (nanos.length < atLeast || Arrays.stream(nanos).sum() < forNanos) {
      long start = System.nanoTime();
      query.get().write().format("noop").mode("overwrite").save();
      nanos = Arrays.copyOf(nanos, nanos.length + 1);
      nanos[nanos.length - 1] = System.nanoTime() - start;
      if (nanos[nanos.length - 1] > LONG_RUN_NANOS) {
        // Lets Spark delete the shuffle's files, before the kernel writes them out in a later run.
        System.gc();
        LockSupport.parkNanos(CLEANING_NANOS);
      }
    }
    return nanos;
  }
}
