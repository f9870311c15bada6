package dev.atlatl.shard;

import dev.atlatl.Entry;
import dev.atlatl.Hit;
import dev.atlatl.snapshot.Lease;
import dev.atlatl.snapshot.ShardPool;
import java.util.ArrayList;
import java.util.List;

/** Searches a snapshot's shards in turn, and merges their hits. */
public final class ShardByShard implements Searcher {
  private final ShardPool<? extends ShardSearcher> pool;

  public ShardByShard(ShardPool<? extends ShardSearcher> pool) {
    this.pool = pool;
  }

  @Override
  public List<Hit> search(Request request) {
    pool.preload(request.scope().shards());
    List<Hit> hits = List.of();
    for (int shard : request.scope().shards()) {
      float limit =
          hits.size() < request.k() ? request.maxDistance() : hits.get(request.k() - 1).distance();
      try (Lease<? extends ShardSearcher> lease = pool.acquire(shard)) {
        Request narrowed =
            new Request(request.vector(), request.k(), request.effort(), limit, request.scope());
        hits = Hit.merge(hits, lease.get().search(narrowed), request.k());
      }
    }
    return hits;
  }

  @Override
  public List<Entry> find(Object id, Scope scope) {
    pool.preload(scope.shards());
    List<Entry> found = new ArrayList<>();
    for (int shard : scope.shards()) {
      try (Lease<? extends ShardSearcher> lease = pool.acquire(shard)) {
        found.addAll(lease.get().find(id, scope));
      }
    }
    return found;
  }

  @Override
  public void preload(int[] shards) {
    pool.preload(shards);
  }

  @Override
  public void close() {
    pool.close();
  }
}
