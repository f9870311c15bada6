package dev.atlatl.spark.advisor.rules;

import dev.atlatl.spark.advisor.cost.Units;
import dev.atlatl.spark.advisor.plan.Column;
import dev.atlatl.spark.advisor.plan.Operator;
import dev.atlatl.spark.advisor.plan.Query;
import dev.atlatl.spark.advisor.plan.Source;
import dev.atlatl.spark.advisor.plan.Step;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A large value that a shuffle carries although nothing reads it until afterwards. */
final class HeavyColumn {
  /** Below this, fetching a value by its row id costs more than carrying it. */
  private static final double MIN_VALUE_BYTES = 512;

  private static final double MIN_SHARE = 0.5;
  private static final String EXTENSIONS = "dev.atlatl.spark.AtlatlExtensions";

  private HeavyColumn() {}

  static Stream<Finding> find(Evidence evidence) {
    return evidence.each(Operator.SHUFFLE, (query, shuffle) -> check(query, shuffle, evidence));
  }

  private static Optional<Finding> check(Query query, Step shuffle, Evidence evidence) {
    return Cargo.of(shuffle, evidence, column -> rides(column, shuffle, evidence))
        .filter(cargo -> cargo.share() >= MIN_SHARE && cargo.valueBytes() >= MIN_VALUE_BYTES)
        .map(
            cargo -> {
              Column heaviest =
                  cargo.columns().stream()
                      .max(Comparator.comparingDouble(c -> evidence.costs().of(shuffle, c).share()))
                      .orElseThrow();
              Remedy remedy = remedy(query, cargo, heaviest);
              String message =
                  "%s, at %s a row, and the %s never reads %s. %s"
                      .formatted(
                          cargo.describe(),
                          Units.bytes(Math.round(cargo.valueBytes())),
                          shuffle.operation(),
                          cargo.columns().size() == 1 ? "it" : "them",
                          remedy.text());
              return Finding.of(Kind.HEAVY_COLUMN, message, remedy.fix(), cargo.bytes(), query);
            });
  }

  private static boolean rides(Column column, Step shuffle, Evidence evidence) {
    if (column.fixedWidth() || (column.source() == null && !isSelected(column, shuffle))) {
      return false;
    }
    Trail trail = Trail.of(shuffle, column, evidence.workload());
    return !NarrowColumns.canGo(trail, shuffle)
        && trail.uses().stream()
            .map(Trail.Use::step)
            .allMatch(step -> step.is(Operator.PROJECT) || step.is(Operator.PYTHON_UDF));
  }

  /** Whether a select computes the column row by row, so that it could do so later. */
  private static boolean isSelected(Column column, Step shuffle) {
    return shuffle
        .tree()
        .filter(step -> step.is(Operator.PROJECT))
        .flatMap(step -> step.expressions().stream())
        .anyMatch(expression -> expression.startsWith(column.origin() + " AS "));
  }

  private static Remedy remedy(Query query, Cargo cargo, Column column) {
    Step shuffle = cargo.shuffle();
    Source source = column.source();
    String frame = Code.frame(shuffle);
    if (source == null) {
      return new Remedy(
          "Late fetch does not apply to a computed column. If its inputs are smaller, shuffle those"
              + " and compute it afterwards.",
          cargo.columns().stream()
              .filter(computed -> computed.source() == null)
              .map(computed -> Code.withColumn(computed.name(), Code.sql(computed.origin())))
              .collect(Collectors.joining("", frame + "." + shuffle.operation() + "(...)", "")));
    }
    if (source.format().equals(Source.CACHE)) {
      return new Remedy(
          "Late fetch does not apply to a cached column. Keep the table in Lance, cache its light"
              + " columns, and fetch this one at the end.",
          byHand(column));
    }
    if (!source.format().equals(Source.LANCE)) {
      return new Remedy(
          "Late fetch does not apply, because it comes from %s and not from Lance. Store the table as Lance once, with Atlatl's extensions on, and only row ids are shuffled."
              .formatted(source.label()),
          "%s.write.format(\"lance\").save(path); %s = spark.read.format(\"lance\").load(path)"
              .formatted(frame, frame));
    }
    return lanceRemedy(query, column);
  }

  private static Remedy lanceRemedy(Query query, Column column) {
    if (!query.setting(Query.EXTENSIONS, "").contains(EXTENSIONS)) {
      return new Remedy(
          "Late fetch did not apply, because Atlatl's extensions are not loaded.",
          "--conf " + Query.EXTENSIONS + "=" + EXTENSIONS);
    }
    String mode = query.setting(Query.LATE_FETCH, "auto");
    if (mode.equalsIgnoreCase("off")) {
      return new Remedy(
          "Late fetch did not apply, because it is turned off.",
          Code.setting(Query.LATE_FETCH, "auto"));
    }
    String reason =
        query
            .lateFetchReasons()
            .getOrDefault(
                column.origin(),
                mode.equalsIgnoreCase("always")
                    ? "It does not reach across some step of this plan."
                    : "Most likely it expected no gain in time; "
                        + Query.LATE_FETCH
                        + "=always overrides that.");
    return reason.contains("=always")
        ? new Remedy(
            "Late fetch did not apply. " + reason + " Time both ways.",
            Code.setting(Query.LATE_FETCH, "always"))
        : new Remedy(
            "Late fetch did not apply. " + reason + " Fetch the column by hand.", byHand(column));
  }

  private static String byHand(Column column) {
    return "table.fetch(result, "
        + Code.string(column.origin())
        + ")  # result is made from table.read(...)";
  }
}
