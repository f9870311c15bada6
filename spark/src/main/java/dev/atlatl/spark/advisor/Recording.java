package dev.atlatl.spark.advisor;

import dev.atlatl.AtlatlException;
import dev.atlatl.spark.advisor.cost.TableWidths;
import dev.atlatl.spark.advisor.events.LiveEvents;
import dev.atlatl.spark.advisor.events.Recorder;
import dev.atlatl.spark.advisor.rules.Thresholds;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;

/** The queries that run between {@link Advisor#record} and {@link #close}. */
public final class Recording implements AutoCloseable {
  private static final long WAIT_MILLIS = 60_000;

  private final SparkContext context;
  private final Thresholds thresholds;
  private final Recorder recorder;
  private final LiveEvents listener;

  Recording(SparkContext context, Thresholds thresholds) {
    this.context = context;
    this.thresholds = thresholds;
    recorder = new Recorder(context.appName());
    recorder.finish();
    listener = new LiveEvents(recorder);
    awaitEvents();
    context.addSparkListener(listener);
  }

  /** The advice on what has run so far, taken as the whole job. It also works after closing. */
  public Advice advice() {
    awaitEvents();
    return new Advice(
        recorder.workload(), TableWidths.through(context::hadoopConfiguration), thresholds);
  }

  @Override
  public void close() {
    try {
      awaitEvents();
    } finally {
      context.removeSparkListener(listener);
    }
  }

  /** Spark delivers events on a thread of its own, some time after they happen. */
  private void awaitEvents() {
    try {
      context.listenerBus().waitUntilEmpty(WAIT_MILLIS);
    } catch (TimeoutException e) {
      throw new AtlatlException(
          "Spark's listeners are over a minute behind. Try again when the application is less busy.",
          e);
    }
  }
}
