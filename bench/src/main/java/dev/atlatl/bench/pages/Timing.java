package dev.atlatl.bench.pages;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The median time of a query, planning included, and the bytes that one run shuffles. */
record Timing(double seconds, long shuffleBytes) {
  private static final int TURNS = Integer.getInteger("runs", 3);
  private static final double TURN_SECONDS = 0.5;
  private static final double WARM_UP_STEP_SECONDS = 2;
  private static final double LONG_RUN_SECONDS = 0.9;
  private static final long CLEANING_NANOS = 300_000_000L;

  /** Warms each query up, then times them in turns, so that a noisy spell meets them all. */
  static List<Timing> of(SparkContext context, List<Supplier<Dataset<Row>>> queries)
      throws TimeoutException {
    List<Long> shuffled = new ArrayList<>();
    for (Supplier<Dataset<Row>> query : queries) {
      shuffled.add(shuffleBytes(context, query));
      warmUp(query);
    }
    List<List<Double>> turns =
        IntStream.range(0, TURNS)
            .mapToObj(turn -> queries.stream().map(query -> median(query, TURN_SECONDS)).toList())
            .toList();
    return IntStream.range(0, queries.size())
        .mapToObj(
            i -> new Timing(median(turns.stream().map(t -> t.get(i)).toList()), shuffled.get(i)))
        .toList();
  }

  /** Until it stops getting faster: Spark's planner takes hundreds of runs to be compiled. */
  private static void warmUp(Supplier<Dataset<Row>> query) {
    double before;
    double now = Double.POSITIVE_INFINITY;
    do {
      before = now;
      now = median(query, WARM_UP_STEP_SECONDS);
    } while (now < before * 0.98 && now < WARM_UP_STEP_SECONDS);
  }

  private static long shuffleBytes(SparkContext context, Supplier<Dataset<Row>> query)
      throws TimeoutException {
    AtomicLong bytes = new AtomicLong();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onStageCompleted(SparkListenerStageCompleted stage) {
            bytes.addAndGet(stage.stageInfo().taskMetrics().shuffleWriteMetrics().bytesWritten());
          }
        };
    context.listenerBus().waitUntilEmpty();
    context.addSparkListener(listener);
    seconds(query);
    context.listenerBus().waitUntilEmpty();
    context.removeSparkListener(listener);
    return bytes.get();
  }

  private static double median(Supplier<Dataset<Row>> query, double forSeconds) {
    List<Double> runs = new ArrayList<>();
    for (double spent = 0; spent < forSeconds; spent += runs.get(runs.size() - 1)) {
      runs.add(seconds(query));
    }
    return median(runs);
  }

  private static double median(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }

  /** Spark's noop sink takes every row whole. */
  private static double seconds(Supplier<Dataset<Row>> query) {
    long start = System.nanoTime();
    query.get().write().format("noop").mode("overwrite").save();
    double seconds = (System.nanoTime() - start) / 1e9;
    if (seconds > LONG_RUN_SECONDS) {
      // Lets Spark delete the shuffle's files, before the kernel writes them out in a later run.
      System.gc();
      LockSupport.parkNanos(CLEANING_NANOS);
    }
    return seconds;
  }
}
