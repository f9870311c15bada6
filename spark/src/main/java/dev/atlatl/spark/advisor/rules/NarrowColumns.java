package dev.atlatl.spark.advisor.rules;

import dev.atlatl.spark.advisor.plan.Column;
import dev.atlatl.spark.advisor.plan.Operator;
import dev.atlatl.spark.advisor.plan.Query;
import dev.atlatl.spark.advisor.plan.Step;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A column that is shuffled although only something small is taken from it afterwards, or nothing.
 * Spark prunes unused columns itself, but not through a cache, and it moves no expression.
 */
final class NarrowColumns {
  private static final double MIN_SHARE = 0.3;

  private NarrowColumns() {}

  static Stream<Finding> find(Evidence evidence) {
    return evidence.each(Operator.SHUFFLE, (query, shuffle) -> check(query, shuffle, evidence));
  }

  static boolean canGo(Trail trail, Step shuffle) {
    return !trail.kept()
        && trail.uses().stream().allMatch(use -> Reduction.in(use, trail, shuffle).isPresent());
  }

  private static Optional<Finding> check(Query query, Step shuffle, Evidence evidence) {
    return Cargo.of(shuffle, evidence, column -> isWorthDropping(column, shuffle, evidence))
        .filter(cargo -> cargo.share() >= MIN_SHARE)
        .map(cargo -> finding(query, cargo, evidence));
  }

  private static boolean isWorthDropping(Column column, Step shuffle, Evidence evidence) {
    Trail trail = Trail.of(shuffle, column, evidence.workload());
    boolean wide = evidence.costs().of(shuffle, column).valueBytes() >= Reduction.MIN_INPUT_BYTES;
    return canGo(trail, shuffle) && (wide || trail.uses().isEmpty());
  }

  private static Finding finding(Query query, Cargo cargo, Evidence evidence) {
    Step shuffle = cargo.shuffle();
    List<Trail> trails =
        cargo.columns().stream().map(c -> Trail.of(shuffle, c, evidence.workload())).toList();
    List<String> needed =
        trails.stream()
            .flatMap(t -> t.uses().stream().flatMap(use -> Reduction.in(use, t, shuffle).stream()))
            .flatMap(List::stream)
            .map(Code::sql)
            .distinct()
            .toList();
    StringBuilder fix = new StringBuilder(Code.frame(shuffle));
    for (int i = 0; i < needed.size(); i++) {
      String name = needed.size() == 1 ? "value" : "value" + (i + 1);
      fix.append(Code.withColumn(name, needed.get(i)));
    }
    fix.append(
        ".drop(%s)  # before the %s".formatted(Code.strings(cargo.names()), shuffle.operation()));
    String reason =
        needed.isEmpty()
            ? trails.stream().anyMatch(trail -> trail.cache().isPresent())
                ? "only to be cached: no query reads it from the cache. Drop it first."
                : "but nothing reads it afterwards. Drop it first."
            : "but afterwards only "
                + String.join(", ", needed)
                + " is needed. Compute that first.";
    String message = cargo.describe() + ", " + reason;
    return Finding.of(Kind.NARROW_COLUMNS, message, fix.toString(), cargo.bytes(), query);
  }
}
