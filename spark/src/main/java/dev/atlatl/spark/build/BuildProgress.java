package dev.atlatl.spark.build;

/** Hears how a build goes on. Calls come one at a time, from any thread. */
@FunctionalInterface
public interface BuildProgress {
  /** A new step ends the one before. Done and total count its Spark tasks; 0 is unknown. */
  void update(String step, long done, long total);
}
