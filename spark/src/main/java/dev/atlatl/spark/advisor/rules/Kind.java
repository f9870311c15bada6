package dev.atlatl.spark.advisor.rules;

import java.util.Locale;

/** The kinds of finding. Reports and the command line spell them as {@link #toString} does. */
public enum Kind {
  HEAVY_COLUMN("A heavy column only rides along"),
  NARROW_COLUMNS("A column could be dropped before the shuffle"),
  NARROW_ROWS("Rows could be dropped before the shuffle"),
  SELECTIVE_JOIN("A join drops most of the rows that it shuffles"),
  BROADCAST_JOIN("A small join side could be broadcast"),
  LARGE_BROADCAST("A broadcast is too large"),
  MISSING_CACHE("The same DataFrame is computed again"),
  UNUSED_CACHE("A cache is used only once"),
  CACHE_SPILL("A cache does not fit in memory"),
  SKEW("One partition is far larger than the others"),
  SPILL("Tasks spill to disk"),
  NEEDLESS_REPARTITION("A repartition is not needed");

  private final String title;

  Kind(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
