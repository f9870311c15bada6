package dev.atlatl.spark.advisor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.atlatl.spark.advisor.rules.Finding;
import dev.atlatl.spark.advisor.rules.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerBlockUpdated;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.storage.BlockUpdatedInfo;

/** One run of a job: its rows, the advice on it, and its work as counted apart from the advisor. */
final class Run extends SparkListener {
  private static final Pattern SETTING =
      Pattern.compile("spark.conf.set\\(\"(.+?)\", \"(.+?)\"\\)");

  private final List<TaskMetrics> tasks = new ArrayList<>();
  private final List<BlockUpdatedInfo> blocks = new ArrayList<>();
  private final List<Integer> rowHashes = new ArrayList<>();
  private Advice advice;

  /** Collects each DataFrame in turn, then drops all caches. */
  static Run of(Dataset<?>... actions) {
    SparkSession spark = actions[0].sparkSession();
    Run run = new Run();
    try (Recording recording = Advisor.record(spark)) {
      spark.sparkContext().addSparkListener(run);
      for (Dataset<?> action : actions) {
        action.select("*").collectAsList().stream()
            .map(Row::hashCode)
            .sorted()
            .forEach(run.rowHashes::add);
      }
      run.advice = recording.advice();
    } finally {
      spark.sparkContext().removeSparkListener(run);
      spark.catalog().clearCache();
    }
    assertThat(run.advice.text()).doesNotContain("Events left out");
    return run;
  }

  /** Makes the settings that a finding suggests. */
  static void applySettings(Finding finding, SparkSession spark) {
    Matcher setting = SETTING.matcher(finding.fix());
    assertThat(finding.fix()).containsPattern(SETTING);
    setting.results().forEach(match -> spark.conf().set(match.group(1), match.group(2)));
  }

  static Finding only(Kind kind, Advice advice) {
    List<Finding> found = advice.findings().stream().filter(f -> f.kind() == kind).toList();
    assertThat(found).as(advice.text()).hasSize(1);
    return found.get(0);
  }

  static void assertNone(Kind kind, Advice advice) {
    assertThat(advice.findings()).as(advice.text()).noneMatch(finding -> finding.kind() == kind);
  }

  Advice advice() {
    return advice;
  }

  Finding finding(Kind kind) {
    return only(kind, advice);
  }

  void lacks(Kind kind) {
    assertNone(kind, advice);
  }

  /** Asserts that the fixed job gives the same rows, loses the finding, and does less work. */
  void isFixedBy(Run fixed, Kind kind, ToLongFunction<Run> work, double atMost) {
    finding(kind);
    assertThat(fixed.rowHashes).isNotEmpty();
    assertThat(fixed.rowHashes.equals(rowHashes)).as("the same rows").isTrue();
    fixed.lacks(kind);
    assertThat((double) work.applyAsLong(fixed)).isLessThan(atMost * work.applyAsLong(this));
  }

  long shuffleBytes() {
    return sum(task -> task.shuffleWriteMetrics().bytesWritten());
  }

  long largestTaskRows() {
    return tasks.stream()
        .mapToLong(task -> task.shuffleReadMetrics().recordsRead())
        .max()
        .orElse(0);
  }

  long spilledBytes() {
    return sum(TaskMetrics::diskBytesSpilled);
  }

  long bytesSentToDriver() {
    return sum(TaskMetrics::resultSize);
  }

  long cachedBytes() {
    return blocks.stream().mapToLong(block -> block.memSize() + block.diskSize()).sum();
  }

  long cachedBytesOnDisk() {
    return blocks.stream().mapToLong(BlockUpdatedInfo::diskSize).sum();
  }

  private long sum(ToLongFunction<TaskMetrics> metric) {
    return tasks.stream().mapToLong(metric).sum();
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd end) {
    tasks.add(end.taskMetrics());
  }

  @Override
  public void onBlockUpdated(SparkListenerBlockUpdated update) {
    if (update.blockUpdatedInfo().blockId().isRDD()) {
      blocks.add(update.blockUpdatedInfo());
    }
  }
}
