package dev.atlatl.table;

import dev.atlatl.Hit;
import dev.atlatl.Metric;
import dev.atlatl.shard.Request;
import dev.atlatl.vector.Distance;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** The k nearest of the rows that it has seen, by exact distance. */
final class Ranking implements TableRows.Sink {
  /** How far an engine's distances may differ from ours by rounding. */
  private static final float ROUNDING = 1e-5f;

  /** A hit, whose payload is empty if it was not read with the vector. */
  record Found(int row, Hit hit) {}

  private static final Comparator<Found> FARTHEST_FIRST =
      Comparator.comparing(Found::hit, Hit.NEAREST_FIRST).reversed();

  private final Request request;
  private final Metric metric;
  private final Distance distance;
  private final PriorityQueue<Found> found = new PriorityQueue<>(FARTHEST_FIRST);
  private float limit;
  private float farthestSeen = Float.NEGATIVE_INFINITY;

  Ranking(Request request, Metric metric) {
    this.request = request;
    this.metric = metric;
    this.distance = new Distance(metric, request.vector());
    this.limit = request.maxDistance();
  }

  @Override
  public void accept(int row, Object id, float[] vector, Map<String, @Nullable Object> payload) {
    float exact = distance.to(vector);
    farthestSeen = Math.max(farthestSeen, exact);
    if (exact <= limit) {
      found.add(new Found(row, new Hit(id, exact, payload)));
      if (found.size() > request.k()) {
        found.remove();
      }
      if (found.size() == request.k()) {
        limit = found.element().hit.distance();
      }
    }
  }

  /** If it saw the nearest rows, whether no other can be a hit or tie with one. */
  boolean isSettled() {
    return farthestSeen > limit + ROUNDING * (metric == Metric.COSINE ? 1 : Math.abs(limit));
  }

  List<Found> byRow() {
    return found.stream().sorted(Comparator.comparingInt(Found::row)).toList();
  }
}
