package dev.atlatl.cells;

import dev.atlatl.Hit;
import dev.atlatl.filter.RowSet;
import dev.atlatl.shard.Request;
import dev.atlatl.vector.Distance;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** The k nearest of the rows that a search has scored exactly. */
final class Nearest {
  private record Found(float distance, CellsShard shard, int row) implements Comparable<Found> {
    /** Farthest first. */
    @Override
    public int compareTo(Found other) {
      return distance == other.distance
          ? Hit.compareIds(other.shard.ids.get(other.row), shard.ids.get(row))
          : Float.compare(other.distance, distance);
    }
  }

  private final Request request;
  private final Distance distance;
  private final StoredVectors.Buffer buffer;
  private final PriorityQueue<Found> found = new PriorityQueue<>();
  private float limit;
  private int ties;

  Nearest(Request request, Distance distance, StoredVectors.Buffer buffer) {
    this.request = request;
    this.distance = distance;
    this.buffer = buffer;
    limit = request.maxDistance();
  }

  /** No row that scores more can be a hit. A {@link Probe} says what scores are. */
  float scoreLimit() {
    return Math.min(distance.scoreOf(limit), Float.MAX_VALUE);
  }

  /** Whether no hit has set the limit yet. */
  boolean hasGivenLimit() {
    return missing() > 0 && !request.partial();
  }

  /** How many hits are still missing. */
  int missing() {
    return request.k() - found.size();
  }

  /** How many rows were exactly as far as the last hit so far. */
  int ties() {
    return ties;
  }

  /** Each row may be offered once. */
  void offer(CellsShard shard, int row) {
    float exact = distance.to(shard.vectors.get(row, buffer));
    if (exact <= limit) {
      ties += exact == limit ? 1 : 0;
      found.add(new Found(exact, shard, row));
      if (missing() < 0) {
        found.remove();
      }
      if (missing() == 0) {
        limit = found.element().distance;
      }
    }
  }

  /** Offers the matching rows of a shard, or all of them. */
  void offerAll(CellsShard shard, @Nullable RowSet matching) {
    int[] rows = matching == null ? null : matching.rows();
    for (int i = 0, count = rows == null ? shard.rows : rows.length; i < count; i++) {
      offer(shard, rows == null ? i : rows[i]);
    }
  }

  /** Nearest first. The shards must still be open. */
  List<Hit> hits(Prefetch prefetch) {
    Found[] sorted = new Found[found.size()];
    for (int i = sorted.length - 1; i >= 0; i--) {
      sorted[i] = found.remove();
      sorted[i].shard.ids.announce(sorted[i].row, prefetch);
    }
    prefetch.load();

    List<Hit> hits = new ArrayList<>(sorted.length);
    for (Found next : sorted) {
      hits.add(
          new Hit(
              next.shard.ids.get(next.row),
              next.distance,
              next.shard.payload(next.row, request.scope().payload())));
    }
    return hits;
  }
}
