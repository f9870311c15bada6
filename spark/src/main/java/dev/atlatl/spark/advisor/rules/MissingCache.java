package dev.atlatl.spark.advisor.rules;

import dev.atlatl.spark.advisor.cost.Units;
import dev.atlatl.spark.advisor.plan.Operator;
import dev.atlatl.spark.advisor.plan.Query;
import dev.atlatl.spark.advisor.plan.Stage;
import dev.atlatl.spark.advisor.plan.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A costly DataFrame that several actions, or several branches of one, each compute anew. */
final class MissingCache {
  /** One computation of a part of a plan. */
  private record Run(Query query, Step step, Shape shape) {
    long bytes() {
      return step.tree()
          .mapToLong(
              s ->
                  s.is(Operator.SCAN)
                      ? scannedBytes(s)
                      : s.is(Operator.SHUFFLE) ? s.exchangedBytes() : 0)
          .sum();
    }

    private long scannedBytes(Step scan) {
      return scan.rows() * Math.max(1, scan.output().size()) * Long.BYTES;
    }

    long millis() {
      return step.tree()
          .flatMap(query::stagesOf)
          .distinct()
          .map(Stage::total)
          .mapToLong(Stage.Task::millis)
          .sum();
    }

    /** False where Spark reused an earlier shuffle's output, or stopped at a limit as show does. */
    boolean didTheWork() {
      List<Step> scans = step.tree().filter(s -> s.operator().isScan()).toList();
      return scans.stream().anyMatch(scan -> scan.rows() > 0)
          && scans.stream().noneMatch(Step::isCutShort);
    }
  }

  private MissingCache() {}

  static Stream<Finding> find(Evidence evidence) {
    Map<Long, List<Run>> bySkeleton = new LinkedHashMap<>();
    evidence.workload().queries().stream()
        .filter(query -> !query.isStreaming())
        .flatMap(
            q ->
                q.root().tree().filter(MissingCache::isCostly).map(s -> new Run(q, s, Shape.of(s))))
        .filter(Run::didTheWork)
        .forEach(
            run ->
                bySkeleton
                    .computeIfAbsent(run.shape.skeleton(), key -> new ArrayList<>())
                    .add(run));
    // The largest repeated part comes first, and caching it also saves the parts inside it.
    Set<Step> saved = new HashSet<>();
    List<Finding> findings = new ArrayList<>();
    for (List<Run> alike : largestFirst(bySkeleton)) {
      List<Run> open =
          new ArrayList<>(alike.stream().filter(run -> !saved.contains(run.step)).toList());
      for (List<Run> same = mostCovered(open); same.size() > 1; same = mostCovered(open)) {
        if (same.size() > 2 || !isCheapJoin(same.get(0).step)) {
          findings.add(finding(same));
        }
        open.removeAll(same);
        same.forEach(run -> run.step.tree().forEach(saved::add));
      }
    }
    return findings.stream();
  }

  private static boolean isCostly(Step step) {
    return switch (step.operator()) {
      case SHUFFLE_JOIN, BROADCAST_JOIN, LOOP_JOIN, WINDOW, PYTHON_UDF, USER_CODE -> true;
      case AGGREGATE -> !step.isPartialAggregate() && !step.keys().isEmpty();
      case SHUFFLE -> step.isRepartition() || step.isRangeShuffle();
      default -> false;
    };
  }

  /** Joining to a broadcast once more costs less than filling a cache and reading it. */
  private static boolean isCheapJoin(Step step) {
    return step.tree().filter(MissingCache::isCostly).allMatch(s -> s.is(Operator.BROADCAST_JOIN))
        && step.tree().noneMatch(s -> s.is(Operator.SHUFFLE));
  }

  private static List<List<Run>> largestFirst(Map<Long, List<Run>> bySkeleton) {
    return bySkeleton.values().stream()
        .filter(runs -> runs.size() > 1)
        .sorted(
            Comparator.comparingLong(
                runs -> -runs.get(0).step.tree().filter(MissingCache::isCostly).count()))
        .toList();
  }

  /** The largest set of runs whose rows can all be had from one of them, with that one first. */
  private static List<Run> mostCovered(List<Run> runs) {
    List<Run> best = List.of();
    Set<Shape> tried = new HashSet<>();
    for (Run base : runs) {
      if (tried.add(base.shape)) {
        List<Run> covered =
            Stream.concat(
                    Stream.of(base),
                    runs.stream()
                        .filter(
                            run -> !run.equals(base) && base.shape.covers(run.shape, base.step)))
                .toList();
        best = covered.size() > best.size() ? covered : best;
      }
    }
    return best;
  }

  private static Finding finding(List<Run> runs) {
    Run base = runs.get(0);
    List<Run> repeats =
        runs.stream().sorted(Comparator.comparingLong(run -> -run.bytes())).skip(1).toList();
    List<Long> queries = runs.stream().map(run -> run.query.id()).distinct().sorted().toList();
    long bytes = repeats.stream().mapToLong(Run::bytes).sum();
    String frame = Code.frame(base.step);
    String message =
        "The %s over %s is computed %d times, by %s. The repeats read and shuffle about %s. Cache its %s rows once, and unpersist them after the last use."
            .formatted(
                base.step.label(),
                frame,
                runs.size(),
                queries.size() == 1 ? "branches of one query" : queries.size() + " actions",
                Units.bytes(bytes),
                Units.count(base.step.rows()));
    String fix =
        "result = result.cache()  # after the %s over %s".formatted(base.step.label(), frame);
    long millis = repeats.stream().mapToLong(Run::millis).sum();
    return new Finding(Kind.MISSING_CACHE, message, fix, bytes, millis, queries);
  }
}
