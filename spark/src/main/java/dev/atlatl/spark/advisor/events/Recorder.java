package dev.atlatl.spark.advisor.events;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.atlatl.spark.advisor.plan.Caches;
import dev.atlatl.spark.advisor.plan.Query;
import dev.atlatl.spark.advisor.plan.Secrets;
import dev.atlatl.spark.advisor.plan.Stage;
import dev.atlatl.spark.advisor.plan.Workload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Folds Spark's events into a workload, in bounded memory. Thread-safe. */
public final class Recorder {
  private static final String SQL = "org.apache.spark.sql.execution.ui.SparkListener";
  private static final long MAX_RUNNING_PLAN_SIZE = 16 << 20;
  private static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  private record Handler<T>(Class<T> type, Consumer<T> action) {
    void handle(byte[] json, int length) throws IOException {
      action.accept(JSON.readValue(json, 0, length, type));
    }
  }

  private final Map<String, Handler<?>> handlers = new HashMap<>();
  private final Map<Long, Execution> running = new LinkedHashMap<>();
  private final Map<Integer, Execution> executionOfStage = new HashMap<>();
  private final HeaviestQueries ended = new HeaviestQueries();
  private final Caches caches = new Caches();
  private final Blocks blocks = new Blocks();
  private String name;
  private boolean finished;
  private long shuffleBytes;
  private long shuffleBytesOutsideSql;
  private long millis;
  private long unreadable;

  public Recorder(String name) {
    this.name = name;
    on("SparkListenerApplicationStart", Events.ApplicationStart.class, e -> this.name = e.name());
    on("SparkListenerApplicationEnd", Object.class, event -> finished = true);
    on("SparkListenerStageSubmitted", Events.StageSubmitted.class, this::stageSubmitted);
    on("SparkListenerTaskEnd", Events.TaskEnd.class, this::taskEnded);
    on("SparkListenerBlockUpdated", Events.BlockUpdated.class, e -> blocks.update(e.block()));
    on(SQL + "SQLExecutionStart", Events.Plan.class, this::started);
    on(SQL + "SQLAdaptiveExecutionUpdate", Events.Plan.class, this::replanned);
    on(SQL + "DriverAccumUpdates", Events.DriverUpdates.class, this::driverUpdated);
    on(SQL + "SQLExecutionEnd", Events.ExecutionEnd.class, this::executionEnded);
  }

  private <T> void on(String event, Class<T> type, Consumer<T> action) {
    handlers.put(event, new Handler<>(type, action));
  }

  /** Whether events with this value of "Event" matter. The others need not be parsed. */
  public boolean wants(String event) {
    return handlers.containsKey(event);
  }

  /** Takes in one event. One that makes no sense is counted, and the workload's notes say so. */
  public synchronized void accept(String event, byte[] json, int length) {
    Handler<?> handler = handlers.get(event);
    try {
      if (handler != null) {
        handler.handle(json, length);
      }
    } catch (IOException | RuntimeException e) {
      skip(e);
    }
  }

  synchronized void skip(Exception cause) {
    // The message of a parser's exception can quote the event, secrets and all.
    LoggerFactory.getLogger(Recorder.class).debug("Skipped an event: {}", cause.getClass());
    unreadable++;
  }

  private void started(Events.Plan start) {
    running.put(start.executionId(), new Execution(start));
    // Spark drops events under load, so some executions never end.
    while (running.size() > 1
        && running.values().stream().mapToLong(Execution::planSize).sum() > MAX_RUNNING_PLAN_SIZE) {
      end(running.keySet().iterator().next(), false);
    }
  }

  private void replanned(Events.Plan plan) {
    Execution execution = running.get(plan.executionId());
    if (execution != null) {
      execution.replan(plan);
    }
  }

  private void driverUpdated(Events.DriverUpdates event) {
    Execution execution = running.get(event.executionId());
    if (execution != null) {
      event.accumUpdates().forEach(update -> execution.counters.set(update[0], update[1]));
    }
  }

  private void stageSubmitted(Events.StageSubmitted event) {
    Map<String, String> properties = event.properties() == null ? Map.of() : event.properties();
    long id = Long.parseLong(properties.getOrDefault("spark.sql.execution.id", "-1"));
    Execution execution = running.get(id);
    if (execution != null) {
      execution.addStage(event.stage().id(), properties);
      executionOfStage.put(event.stage().id(), execution);
      event.stage().rdds().forEach(rdd -> blocks.stageUses(rdd, id));
    }
  }

  private void taskEnded(Events.TaskEnd event) {
    Events.TaskMetrics metrics = event.metrics();
    if (metrics == null || !event.reason().name().equals("Success")) {
      return;
    }
    shuffleBytes += metrics.write().bytes();
    millis += metrics.millis();
    Execution execution = executionOfStage.get(event.stage());
    Stage stage = execution == null ? null : execution.stages.get(event.stage());
    if (execution == null || stage == null) {
      shuffleBytesOutsideSql += metrics.write().bytes();
      return;
    }
    Stage.Task task = task(event.info(), metrics);
    task.counters().forEach(execution.counters::add);
    stage.add(task);
  }

  private static Stage.Task task(Events.TaskInfo info, Events.TaskMetrics metrics) {
    Map<Long, Long> counters = new HashMap<>();
    for (Events.Update update : info.updates()) {
      if ("sql".equals(update.kind()) && update.value() instanceof String value) {
        counters.put(update.id(), Long.valueOf(value));
      }
    }
    return new Stage.Task(
        info.partition() == null ? info.index() : info.partition(),
        metrics.millis(),
        metrics.input().bytes(),
        metrics.read().localBytes() + metrics.read().remoteBytes(),
        metrics.read().rows(),
        metrics.spilledBytes(),
        metrics.spilledRawBytes(),
        metrics.peakMemory(),
        counters);
  }

  private void executionEnded(Events.ExecutionEnd event) {
    end(event.executionId(), event.errorMessage() == null || event.errorMessage().isEmpty());
  }

  private void end(long id, boolean complete) {
    Execution execution = running.remove(id);
    if (execution != null && !execution.stages.isEmpty()) {
      execution.stages.keySet().forEach(executionOfStage::remove);
      Query query = execution.toQuery(complete);
      caches.count(query);
      ended.add(query, execution.planSize());
    }
  }

  /** Says that no further query belongs to the job, although its application goes on. */
  public synchronized void finish() {
    finished = true;
  }

  /** The job so far, with its running queries. */
  public synchronized Workload workload() {
    return workload(List.of());
  }

  synchronized Workload workload(List<String> notesOfTheLog) {
    List<Query> queries = new ArrayList<>(ended.queries());
    Caches allCaches = caches.copy();
    for (Execution execution : running.values()) {
      try {
        Query query = execution.toQuery(false);
        allCaches.count(query);
        queries.add(query);
      } catch (RuntimeException e) {
        skip(e);
      }
    }
    queries.sort(Comparator.comparingLong(Query::id));
    List<String> notes = new ArrayList<>(notesOfTheLog);
    addNotes(notes);
    return new Workload(
        Secrets.hide(name),
        true,
        finished,
        queries,
        allCaches,
        blocks.overflows(),
        shuffleBytes,
        millis,
        notes);
  }

  private void addNotes(List<String> notes) {
    if (!finished) {
      notes.add("The application has not ended here. These are its figures so far.");
    }
    if (unreadable > 0) {
      notes.add(
          "Events left out because they are cut off, damaged or too large: " + unreadable + ".");
    }
    if (ended.dropped() > 0) {
      notes.add(ended.dropped() + " lighter queries count in the totals only.");
    }
    if (shuffleBytesOutsideSql > 0) {
      notes.add("Some shuffles ran outside Spark SQL. They count in the totals only.");
    }
    if (blocks.areUnknown()) {
      notes.add(
          "The log does not say whether caches fit in memory."
              + " Set spark.eventLog.logBlockUpdates.enabled=true to have that checked.");
    }
  }
}
