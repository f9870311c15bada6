package dev.atlatl.cli;

import dev.atlatl.AtlatlException;
import java.io.IOException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;

/** What some Spark work took, and what its tasks wrote. */
record Measured(double seconds, long shuffleBytes, long rowsWritten) {
  private static final long WAIT_MILLIS = 60_000;

  interface Work {
    void run() throws IOException;
  }

  static Measured run(SparkSession spark, Work work) throws IOException {
    AtomicLong bytes = new AtomicLong();
    AtomicLong rows = new AtomicLong();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd task) {
            if (task.taskInfo().successful()) {
              bytes.addAndGet(task.taskMetrics().shuffleWriteMetrics().bytesWritten());
              rows.addAndGet(task.taskMetrics().outputMetrics().recordsWritten());
            }
          }
        };
    SparkContext context = spark.sparkContext();
    try {
      context.listenerBus().waitUntilEmpty(WAIT_MILLIS);
      context.addSparkListener(listener);
      long started = System.nanoTime();
      work.run();
      long millis = (System.nanoTime() - started) / 1_000_000;
      context.listenerBus().waitUntilEmpty(WAIT_MILLIS);
      return new Measured(millis / 1e3, bytes.get(), rows.get());
    } catch (TimeoutException e) {
      throw new AtlatlException("Spark did not report on its tasks within a minute.", e);
    } finally {
      context.removeSparkListener(listener);
    }
  }
}
