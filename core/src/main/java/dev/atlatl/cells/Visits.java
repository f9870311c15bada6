package dev.atlatl.cells;

import dev.atlatl.filter.RowSet;
import dev.atlatl.shard.Scope;
import dev.atlatl.snapshot.Lease;
import dev.atlatl.snapshot.ShardPool;
import org.jspecify.annotations.Nullable;

/** The shards that one search has opened so far. It holds them until its hits are read. */
final class Visits implements AutoCloseable {
  /**
   * @param index the shard's place in the scope
   * @param matching the rows that pass the filter, as bits, or null for all
   * @param done whether those rows were so few that they are scored already
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Visit(int index, CellsShard shard, long @Nullable [] matching, boolean done) {}

  /**
   * Under a filter, a code costs this many times more: its row is tested, and more cells are
   * ranked.
   */
  private static final int FILTERED_CODE_COST = 3;

  private final ShardPool<CellsShard> pool;
  private final Scope scope;
  private final Nearest nearest;
  private final double breadth;
  private final @Nullable Visit[] visits;
  private final @Nullable Lease<?>[] leases;

  Visits(ShardPool<CellsShard> pool, Scope scope, Nearest nearest, double breadth) {
    this.pool = pool;
    this.scope = scope;
    this.nearest = nearest;
    this.breadth = breadth;
    visits = new Visit[scope.shards().length];
    leases = new Lease<?>[visits.length];
  }

  /** The shard at this place in the scope. */
  Visit get(int index) {
    Visit visit = visits[index];
    if (visit == null) {
      visit = open(index);
      visits[index] = visit;
    }
    return visit;
  }

  /** Loads the shards at these places in the scope side by side, if they are not loaded yet. */
  void preload(int[] indexes) {
    int[] shards = new int[indexes.length];
    for (int i = 0; i < shards.length; i++) {
      shards[i] = scope.shards()[indexes[i]];
    }
    pool.preload(shards);
  }

  private Visit open(int index) {
    Lease<CellsShard> lease = pool.acquire(scope.shards()[index]);
    leases[index] = lease;
    CellsShard shard = lease.get();
    RowSet matching = shard.matching(scope);
    int count = matching == null ? shard.rows : matching.count();
    boolean done = count == 0 || isCheaperExactly(count, shard);
    if (done) {
      nearest.offerAll(shard, matching);
    }
    return new Visit(
        index, shard, matching == null || count == shard.rows ? null : matching.words(), done);
  }

  /** Compares scoring each of a shard's rows in scope with the codes that a probe would scan. */
  private boolean isCheaperExactly(int count, CellsShard shard) {
    double codesPerRow = 12 + shard.vectors.dim() / 12.0;
    double codes =
        count == shard.rows
            ? breadth
            : FILTERED_CODE_COST * breadth / Probe.weightOf((double) count / shard.rows);
    return (double) count * visits.length * codesPerRow <= codes;
  }

  @Override
  public void close() {
    for (Lease<?> lease : leases) {
      if (lease != null) {
        lease.close();
      }
    }
  }
}
