package dev.atlatl.spark.advisor.plan;

import java.util.List;

/**
 * All that the rules see of a job, whichever way it came in.
 *
 * @param measured true if the job ran, false if its figures are estimates from a sample
 * @param finished whether no further query can come
 * @param shuffleBytes of the whole job, also outside the listed queries
 * @param millis task time of the whole job
 * @param notes what the reader of a report must know about its gaps
 */
public record Workload(
    String name,
    boolean measured,
    boolean finished,
    List<Query> queries,
    Caches caches,
    List<Overflow> overflows,
    long shuffleBytes,
    long millis,
    List<String> notes) {

  /**
   * The part of a cache that did not fit in memory.
   *
   * @param query the query that filled the cache
   * @param diskBytes what went to disk
   * @param droppedBytes what was thrown away, to be computed again
   */
  public record Overflow(long query, long diskBytes, long droppedBytes) {}
}
