package dev.atlatl.spark.advisor.rules;

import dev.atlatl.spark.advisor.cost.Costs;
import dev.atlatl.spark.advisor.plan.Workload;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Applies every rule to a workload, and ranks what they find. */
public final class Rules {
  private static final List<Function<Evidence, Stream<Finding>>> ALL =
      List.of(
          HeavyColumn::find,
          NarrowColumns::find,
          NarrowRows::find,
          SelectiveJoin::find,
          BroadcastJoin::find,
          LargeBroadcast::find,
          MissingCache::find,
          UnusedCache::find,
          CacheSpill::find,
          Skew::find,
          Spill::find,
          NeedlessRepartition::find);

  /** So much task time is worth a finding, however few bytes it moves. */
  private static final long MIN_MILLIS = 30_000;

  private Rules() {}

  /** The findings, by the larger of their shares of the job's bytes and of its task time. */
  public static List<Finding> apply(Workload workload, Costs costs, Thresholds thresholds) {
    Evidence evidence = new Evidence(workload, costs, thresholds);
    Map<String, Finding> byFix = new LinkedHashMap<>();
    ALL.stream()
        .flatMap(rule -> rule.apply(evidence))
        .forEach(finding -> byFix.merge(finding.kind() + finding.fix(), finding, Finding::plus));
    List<Finding> findings =
        byFix.values().stream()
            .filter(f -> f.bytes() >= thresholds.minBytes() || f.millis() >= MIN_MILLIS)
            .toList();
    double bytes =
        findings.stream().mapToLong(Finding::bytes).reduce(workload.shuffleBytes(), Math::max)
            + 1.0;
    double millis = workload.millis() + 1.0;
    return findings.stream()
        .sorted(Comparator.comparingDouble(f -> -Math.max(f.bytes() / bytes, f.millis() / millis)))
        .toList();
  }
}
