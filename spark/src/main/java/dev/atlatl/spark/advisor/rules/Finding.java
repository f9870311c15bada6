package dev.atlatl.spark.advisor.rules;

import dev.atlatl.spark.advisor.plan.Query;
import java.util.List;
import java.util.stream.Stream;

/**
 * One thing to change in a job.
 *
 * @param message the cause, its cost and the remedy
 * @param fix the changed line of code or setting, in PySpark's spelling
 * @param bytes at stake, over all its queries
 * @param millis task time at stake, or 0 where none can be put on it
 * @param queries the ids of the queries that it concerns
 */
public record Finding(
    Kind kind, String message, String fix, long bytes, long millis, List<Long> queries) {

  /** One that concerns one query, and on which no time can be put. */
  static Finding of(Kind kind, String message, String fix, long bytes, Query query) {
    return new Finding(kind, message, fix, bytes, 0, List.of(query.id()));
  }

  /** The same advice for two places. It keeps the message of the costlier one. */
  Finding plus(Finding other) {
    return new Finding(
        kind,
        bytes >= other.bytes ? message : other.message,
        fix,
        bytes + other.bytes,
        millis + other.millis,
        Stream.concat(queries.stream(), other.queries.stream()).distinct().sorted().toList());
  }
}
