package dev.atlatl.spark.values;

/**
 * What is wrong with one row, as a phrase. It has no stack trace, since millions may be skipped.
 */
public final class BadValue extends Exception {
  private static final long serialVersionUID = 1;

  public BadValue(String problem) {
    super(problem, null, false, false);
  }
}
