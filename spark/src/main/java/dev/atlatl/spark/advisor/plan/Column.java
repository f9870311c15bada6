package dev.atlatl.spark.advisor.plan;

import org.jspecify.annotations.Nullable;

/**
 * A column between two steps.
 *
 * @param id Spark's id for it, which a rename changes
 * @param fixedWidth whether it is known to take eight bytes of a shuffled row
 * @param source the table that it was read from, or null if it is computed
 * @param origin its name in that table, or else the expression that computes it
 */
public record Column(
    long id, String name, boolean fixedWidth, @Nullable Source source, String origin) {

  Column renamed(long newId, String newName) {
    return new Column(newId, newName, fixedWidth, source, origin);
  }
}
