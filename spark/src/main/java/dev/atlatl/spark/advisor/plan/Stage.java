package dev.atlatl.spark.advisor.plan;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The totals of a stage's tasks, and the task that read most. Its size does not grow with them. */
public final class Stage {
  /**
   * What one task did.
   *
   * @param spilledRawBytes the memory that the spilled rows had taken
   * @param counters its updates, by counter id
   */
  public record Task(
      int partition,
      long millis,
      long inputBytes,
      long shuffleBytes,
      long shuffleRows,
      long spilledBytes,
      long spilledRawBytes,
      long peakMemory,
      Map<Long, Long> counters) {
    static final Task NONE = new Task(0, 0, 0, 0, 0, 0, 0, 0, Map.of());

    private Task plus(Task other) {
      return new Task(
          0,
          millis + other.millis,
          inputBytes + other.inputBytes,
          shuffleBytes + other.shuffleBytes,
          shuffleRows + other.shuffleRows,
          spilledBytes + other.spilledBytes,
          spilledRawBytes + other.spilledRawBytes,
          peakMemory + other.peakMemory,
          Map.of());
    }
  }

  private final String name;
  private final Set<Long> counterIds = new HashSet<>();
  private Task total = Task.NONE;
  private Task hottest = Task.NONE;
  private String hotKey = "";
  private int tasks;
  private int readers;

  public Stage(String name) {
    this.name = name;
  }

  public void add(Task task) {
    tasks++;
    readers += task.shuffleRows > 0 ? 1 : 0;
    total = total.plus(task);
    counterIds.addAll(task.counters.keySet());
    if (task.shuffleBytes > hottest.shuffleBytes) {
      hottest = task;
    }
  }

  /** The stage as it is now, which later tasks leave alone. */
  public Stage copy() {
    Stage copy = new Stage(name);
    copy.counterIds.addAll(counterIds);
    copy.total = total;
    copy.hottest = hottest;
    copy.tasks = tasks;
    copy.readers = readers;
    return copy;
  }

  /** Such as "stage 7". */
  public String name() {
    return name;
  }

  public int tasks() {
    return tasks;
  }

  /** The number of tasks that read any shuffled rows. */
  public int readers() {
    return readers;
  }

  public Task total() {
    return total;
  }

  /** The task that read the most shuffled bytes. */
  public Task hottest() {
    return hottest;
  }

  /** The commonest key of the hottest task, which only a sample can tell. Otherwise "". */
  public String hotKey() {
    return hotKey;
  }

  public void setHotKey(String key) {
    hotKey = key;
  }

  /** Whether the stage's tasks updated this counter of a step. */
  public boolean updated(Step step, String counter) {
    return counterIds.contains(step.counterIds.get(counter));
  }

  /** The rows that the hottest task read from a shuffle. */
  public long hottestRowsFrom(Step shuffle) {
    Long counter = shuffle.counterIds.get(Counters.ROWS_READ);
    return counter == null ? 0 : hottest.counters.getOrDefault(counter, 0L);
  }
}
