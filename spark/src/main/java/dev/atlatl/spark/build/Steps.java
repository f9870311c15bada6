package dev.atlatl.spark.build;

import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.Success$;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;

/** Times the steps of a build, and reports the tasks of the one that runs. */
final class Steps extends SparkListener implements AutoCloseable {
  private static final String STEP_PROPERTY = "atlatl.step";

  private final SparkContext spark;
  private final BuildProgress progress;
  private final Map<String, Duration> timings = new LinkedHashMap<>();
  private final Set<Integer> stages = new HashSet<>();
  private String step = "";
  private String token = "";
  private long done;
  private long total;

  Steps(SparkContext spark, BuildProgress progress) {
    this.spark = spark;
    this.progress = progress;
    spark.addSparkListener(this);
  }

  <T> T run(String name, Supplier<T> work) {
    long start = System.nanoTime();
    begin(name);
    T result = work.get();
    timings.put(name, Duration.ofNanos(System.nanoTime() - start));
    return result;
  }

  Map<String, Duration> timings() {
    return Collections.unmodifiableMap(timings);
  }

  @Override
  public synchronized void onStageSubmitted(SparkListenerStageSubmitted event) {
    if (event.properties() != null && token.equals(event.properties().getProperty(STEP_PROPERTY))) {
      stages.add(event.stageInfo().stageId());
      total += event.stageInfo().numTasks();
      progress.update(step, done, total);
    }
  }

  @Override
  public synchronized void onTaskEnd(SparkListenerTaskEnd event) {
    if (stages.contains(event.stageId()) && event.reason() instanceof Success$) {
      progress.update(step, Math.min(++done, total), total);
    }
  }

  @Override
  public void close() {
    spark.removeSparkListener(this);
    spark.setLocalProperty(STEP_PROPERTY, null);
  }

  private synchronized void begin(String name) {
    step = name;
    token = UUID.randomUUID().toString();
    stages.clear();
    done = 0;
    total = 0;
    spark.setLocalProperty(STEP_PROPERTY, token);
    progress.update(name, 0, 0);
  }
}
