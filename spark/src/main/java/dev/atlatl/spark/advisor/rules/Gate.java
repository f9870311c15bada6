package dev.atlatl.spark.advisor.rules;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.spark.advisor.cost.Units;
import dev.atlatl.storage.Sizes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The conditions on which a pipeline should stop: kinds of finding, and a shuffle budget. */
public record Gate(Set<Kind> kinds, long maxShuffleBytes) {

  /** Each condition is {@code any}, a kind such as {@code skew}, or {@code shuffle=10g}. */
  public static Gate parse(List<String> conditions) {
    Set<Kind> kinds = EnumSet.noneOf(Kind.class);
    long budget = Long.MAX_VALUE;
    for (String given : conditions) {
      String condition = given.strip().toLowerCase(Locale.ROOT);
      if (condition.equals("any")) {
        kinds.addAll(List.of(Kind.values()));
      } else if (condition.startsWith("shuffle=")) {
        String size = condition.substring("shuffle=".length());
        budget = Math.min(budget, Sizes.parse("The shuffle budget", size));
      } else {
        kinds.add(kind(condition));
      }
    }
    return new Gate(kinds, budget);
  }

  private static Kind kind(String name) {
    return Arrays.stream(Kind.values())
        .filter(kind -> kind.toString().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new ConfigValidationException(
                    "Cannot fail on '%s'. Give any, shuffle=SIZE, or one of %s."
                        .formatted(name, Arrays.toString(Kind.values()))));
  }

  /** A phrase for each condition that holds. */
  public List<String> breaches(List<Finding> findings, long shuffleBytes) {
    List<String> breaches = new ArrayList<>();
    List<String> found =
        findings.stream()
            .map(Finding::kind)
            .filter(kinds::contains)
            .map(Kind::toString)
            .distinct()
            .toList();
    if (!found.isEmpty()) {
      breaches.add("found " + String.join(", ", found));
    }
    if (shuffleBytes > maxShuffleBytes) {
      breaches.add(
          "the job shuffled %s, over its budget of %s"
              .formatted(Units.bytes(shuffleBytes), Units.bytes(maxShuffleBytes)));
    }
    return breaches;
  }
}
