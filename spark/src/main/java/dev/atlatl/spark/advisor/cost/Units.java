package dev.atlatl.spark.advisor.cost;

import java.util.Locale;
import org.apache.spark.util.Utils;

/** Figures for people to read, in the units of the Spark UI. */
public final class Units {
  private Units() {}

  public static String bytes(long bytes) {
    return Utils.bytesToString(bytes);
  }

  public static String time(long millis) {
    return Utils.msDurationToString(millis);
  }

  public static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  public static String percent(double share) {
    return share > 0 && share < 0.005 ? "<1%" : Math.round(100 * share) + "%";
  }
}
