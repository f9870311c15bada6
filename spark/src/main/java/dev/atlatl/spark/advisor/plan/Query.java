package dev.atlatl.spark.advisor.plan;

import dev.atlatl.spark.fetch.Mode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One action of a job: a SQL execution, in Spark's terms.
 *
 * @param description its call site or SQL, without secrets
 * @param settings the values of {@link #SETTINGS} that were set
 * @param complete false if it failed or is still running, so that its counts are too low
 * @param lateFetchReasons why late fetch left columns alone, by name, where the planner said so
 */
public record Query(
    long id,
    String description,
    Step root,
    List<Stage> stages,
    Map<String, String> settings,
    boolean complete,
    Map<String, String> lateFetchReasons) {
  public static final String ADAPTIVE = "spark.sql.adaptive.enabled";
  public static final String EXTENSIONS = "spark.sql.extensions";
  public static final String LATE_FETCH = Mode.KEY;
  public static final String SHUFFLE_PARTITIONS = "spark.sql.shuffle.partitions";

  /** The only settings that the advisor keeps, so that no secret among the others can leak. */
  public static final Set<String> SETTINGS =
      Set.of(ADAPTIVE, EXTENSIONS, LATE_FETCH, SHUFFLE_PARTITIONS);

  private static final int MAX_DESCRIPTION = 2000;

  public Query {
    boolean tooLong = description.length() > MAX_DESCRIPTION;
    description =
        Secrets.hide(tooLong ? description.substring(0, MAX_DESCRIPTION) + "..." : description);
  }

  public Stream<Step> steps(Operator operator) {
    return root.tree().filter(step -> step.is(operator));
  }

  public String setting(String name, String otherwise) {
    return settings.getOrDefault(name, otherwise);
  }

  public long millis() {
    return stages.stream().mapToLong(stage -> stage.total().millis()).sum();
  }

  public long shuffleBytes() {
    return steps(Operator.SHUFFLE).mapToLong(Step::exchangedBytes).sum();
  }

  /** The stages that ran a step. */
  public Stream<Stage> stagesOf(Step step) {
    return stages.stream()
        .filter(s -> s.updated(step, Counters.ROWS) || s.updated(step, Counters.ROWS_WRITTEN));
  }

  /** The shuffles that a stage read. */
  public List<Step> shufflesReadBy(Stage stage) {
    return steps(Operator.SHUFFLE).filter(s -> stage.updated(s, Counters.ROWS_READ)).toList();
  }

  /** Whether this is one batch of a stream, whose plan repeats by design. */
  public boolean isStreaming() {
    return description.contains("runId = ");
  }
}
