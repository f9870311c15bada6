package dev.atlatl.cli.server;

import dev.atlatl.IndexReader;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Keeps a reader on the current snapshot, or on the last good one while storage fails. */
final class Follower implements AutoCloseable {
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final IndexReader reader;
  private final Metrics metrics;
  private final Consumer<String> log;
  private volatile boolean stale;

  Follower(IndexReader reader, Metrics metrics, Consumer<String> log) {
    this.reader = reader;
    this.metrics = metrics;
    this.log = log;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // look() throws nothing
  void start(Duration interval) {
    long millis = interval.toMillis();
    timer.scheduleWithFixedDelay(this::look, millis, millis, TimeUnit.MILLISECONDS);
  }

  /** Whether the last look at the index failed. */
  boolean isStale() {
    return stale;
  }

  private void look() {
    try {
      if (reader.refresh()) {
        metrics.swaps.increment();
        log.accept("Now serving snapshot " + reader.manifest().snapshot() + ".");
      } else if (stale) {
        log.accept("The index can be read again.");
      }
      stale = false;
    } catch (RuntimeException | Error e) { // a task that throws is never run again
      metrics.refreshFailures.increment();
      if (!stale && !timer.isShutdown()) {
        log.accept("Staying on snapshot " + reader.manifest().snapshot() + ": " + e.getMessage());
      }
      stale = true;
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
