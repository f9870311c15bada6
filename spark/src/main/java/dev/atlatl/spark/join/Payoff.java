package dev.atlatl.spark.join;

import org.apache.spark.api.java.JavaRDD;

/** Whether building an index costs less than comparing every query with every row. */
final class Payoff {
  /** Indexing a row costs about as much as Spark takes to compare it with so many queries. */
  private static final int LEAST_QUERIES = 200;

  /** About what Spark compares in the seconds that even the smallest build takes. */
  private static final int LEAST_PAIRS = 10_000_000;

  private static final int MOST_COUNTED_QUERIES = 10_000;

  private Payoff() {}

  static boolean pays(long queries, long rows) {
    return queries >= LEAST_QUERIES && (double) queries * rows >= LEAST_PAIRS;
  }

  /** Counts no more of each side than it must. */
  static boolean pays(JavaRDD<?> queries, JavaRDD<?> rows) {
    int counted = countUpTo(queries, MOST_COUNTED_QUERIES);
    return counted >= LEAST_QUERIES && pays(counted, countUpTo(rows, LEAST_PAIRS / counted + 1));
  }

  private static int countUpTo(JavaRDD<?> rows, int limit) {
    return rows.map(row -> true).take(limit).size();
  }
}
