package dev.atlatl.cli.output;

import java.util.Locale;

/** A size: a plain number in JSON, and such as "1.5 MB" in a table. */
public record Bytes(long count) {
  @Override
  public String toString() {
    if (count < 1000) {
      return count + " B";
    }
    int unit = (int) (Math.log10((double) count) / 3);
    return String.format(
        Locale.ROOT, "%.1f %cB", count / Math.pow(1000, unit), "kMGTPE".charAt(unit - 1));
  }
}
