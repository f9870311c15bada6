package dev.atlatl.cells;

import dev.atlatl.snapshot.Effort;
import dev.atlatl.vector.Ranking;

/**
 * Scores a search's candidates exactly, best first, while one of them may be a hit. It takes them
 * in groups, so that their rows and then their vectors come from memory side by side.
 */
final class Rerank {
  static final int SHORTLIST = 64;

  /** More at once would often load vectors that the first ones make needless. */
  private static final int GROUP_BYTES = 10_000;

  private final RegionQueue regions;
  private final Nearest nearest;
  private final Workspace work;
  private final Prefetch prefetch;
  private final CellsShard[] shards = new CellsShard[SHORTLIST];
  private final int[][] rowsBySlot = new int[SHORTLIST][];
  private final float[] estimates;
  private final int[] positions;
  private final int[] rows;
  private int scored;

  Rerank(RegionQueue regions, Nearest nearest, Workspace work, Prefetch prefetch) {
    this.regions = regions;
    this.nearest = nearest;
    this.work = work;
    this.prefetch = prefetch;
    estimates = work.listedEstimates;
    positions = work.listedPositions;
    rows = work.listedRows;
  }

  /** About this many candidates will be looked at. */
  void run(int expected) {
    work.candidates.start(expected);
    for (int count = shortlist(); count > 0; count = shortlist()) {
      int size = findNewRows(count);
      for (int from = 0; from < size && estimates[from] <= limit(); ) {
        from = scoreGroup(from, size);
      }
    }
  }

  /**
   * A query's greatest distance may be smaller than the errors of the estimates. So it ends the
   * rerank only after the best few rows are scored.
   */
  private float limit() {
    return nearest.hasGivenLimit() && scored < Effort.MEASURED_K
        ? Float.MAX_VALUE
        : nearest.scoreLimit();
  }

  private int shortlist() {
    Ranking candidates = work.candidates;
    float limit = limit();
    long wanted = SHORTLIST;
    if (nearest.missing() == 0) {
      candidates.endAt(limit);
    } else {
      wanted = Math.min(wanted, (long) Cell.MAX_COPIES * nearest.missing());
    }
    int count = 0;
    for (; count < wanted && candidates.peek() <= limit; count++) {
      estimates[count] = candidates.peek();
      positions[count] = candidates.take();
    }

    return count;
  }

  /** Keeps the candidates whose rows were not scored yet, and returns how many those are. */
  private int findNewRows(int count) {
    BlockOrigins origins = work.candidateOrigins;
    for (int i = 0; i < count; i++) {
      rowsBySlot[i] = regions.get(origins.region(positions[i])).region().rows();
      rows[i] = origins.slot(positions[i]);
    }
    // A loop of its own, for the reason that Prefetch gives.
    for (int i = 0; i < count; i++) {
      rows[i] = rowsBySlot[i][rows[i]];
    }
    int size = 0;
    for (int i = 0; i < count; i++) {
      Visits.Visit visit = regions.get(origins.region(positions[i])).visit();
      shards[size] = visit.shard();
      estimates[size] = estimates[i];
      rows[size] = rows[i];
      size += work.reranked.add((visit.index() + 1L) << Integer.SIZE | rows[i]) ? 1 : 0;
    }
    return size;
  }

  /** Returns where the group ended. */
  private int scoreGroup(int from, int size) {
    float limit = limit();
    int bytes = shards[from].vectors.bytesPerRow();
    int most = Math.max(nearest.missing(), 1 + GROUP_BYTES / bytes);
    int to = from;
    for (; to < size && to - from < most && estimates[to] <= limit; to++) {
      shards[to].vectors.announce(rows[to], prefetch);
    }
    prefetch.load();

    for (int i = from; i < to; i++) {
      nearest.offer(shards[i], rows[i]);
    }
    scored += to - from;
    return to;
  }
}
