package dev.atlatl.spark.advisor.rules;

import dev.atlatl.spark.advisor.cost.Units;
import dev.atlatl.spark.advisor.plan.Operator;
import dev.atlatl.spark.advisor.plan.Query;
import dev.atlatl.spark.advisor.plan.Step;
import java.util.Optional;
import java.util.stream.Stream;

/** A cache that only the query that filled it reads. That is known once the job has ended. */
final class UnusedCache {
  private UnusedCache() {}

  static Stream<Finding> find(Evidence evidence) {
    return evidence.each(Operator.CACHE_SCAN, (query, scan) -> check(query, scan, evidence));
  }

  private static Optional<Finding> check(Query query, Step scan, Evidence evidence) {
    if (!evidence.workload().finished()
        || !query.complete()
        || scan.children().isEmpty()
        || evidence.workload().caches().reads(scan) > 1) {
      return Optional.empty();
    }
    long bytes = query.stagesOf(scan).mapToLong(stage -> stage.total().inputBytes()).sum();
    String frame = Code.frame(scan);
    String message =
        "The cache over %s (about %s) is filled and then read only once. Without it, Spark stores nothing and computes only what the query needs."
            .formatted(frame, Units.bytes(bytes));
    String fix = "result = %s  # was: %s.cache()".formatted(frame, frame);
    return Optional.of(Finding.of(Kind.UNUSED_CACHE, message, fix, bytes, query));
  }
}
