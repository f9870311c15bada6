package dev.atlatl.spark.advisor.events;

import dev.atlatl.spark.advisor.plan.Query;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Keeps the queries that did the most work, so that memory stays bounded in a job of any length.
 */
final class HeaviestQueries {
  static final int MAX_QUERIES = 1000;
  private static final long MAX_PLAN_SIZE = 8 << 20;

  /** A second of task time weighs as much as 100 MB of shuffle. */
  private static final long BYTES_PER_MILLISECOND = 100_000;

  private record Kept(Query query, long weight, long planSize) {}

  private final PriorityQueue<Kept> kept =
      new PriorityQueue<>(Comparator.comparingLong(Kept::weight));
  private long planSize;
  private long dropped;

  void add(Query query, long size) {
    kept.add(new Kept(query, query.shuffleBytes() + query.millis() * BYTES_PER_MILLISECOND, size));
    planSize += size;
    while (kept.size() > MAX_QUERIES || (planSize > MAX_PLAN_SIZE && kept.size() > 1)) {
      planSize -= kept.remove().planSize;
      dropped++;
    }
  }

  List<Query> queries() {
    return kept.stream().map(Kept::query).toList();
  }

  long dropped() {
    return dropped;
  }
}
