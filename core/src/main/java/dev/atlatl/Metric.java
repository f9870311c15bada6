package dev.atlatl;

import java.util.Arrays;
import java.util.Locale;

/** How distance is measured. Smaller is always nearer. */
public enum Metric {
  /** One minus the cosine of the angle. */
  COSINE,
  /** Euclidean distance, not squared. */
  L2,
  /** The dot product, negated. */
  DOT;

  public static Metric named(String name) {
    return Arrays.stream(values())
        .filter(metric -> metric.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new ConfigValidationException(
                    "Unknown metric '" + name + "'. Use cosine, l2 or dot."));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
