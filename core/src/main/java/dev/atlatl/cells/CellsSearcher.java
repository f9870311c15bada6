package dev.atlatl.cells;

import dev.atlatl.Entry;
import dev.atlatl.Hit;
import dev.atlatl.Metric;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.shard.Request;
import dev.atlatl.shard.Scope;
import dev.atlatl.shard.Searcher;
import dev.atlatl.shard.ShardByShard;
import dev.atlatl.snapshot.Effort;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.ShardFiles;
import dev.atlatl.snapshot.ShardPool;
import dev.atlatl.vector.Kernels;
import dev.atlatl.vector.Rotation;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** A snapshot of cells shards. It knows every shard's regions, and opens a shard to scan one. */
final class CellsSearcher implements Searcher {
  final IndexSchema schema;
  final Rotation rotation;
  final ShardPool<CellsShard> pool;

  /** By shard. */
  final Outline[] outlines;

  private final Searcher exact;

  CellsSearcher(Manifest manifest, ShardFiles files) {
    schema = manifest.schema();

    outlines =
        files.readEach(CellsBackend.REGIONS_FILE).stream()
            .map(Outline::read)
            .toArray(Outline[]::new);
    int bits = Arrays.stream(outlines).mapToInt(outline -> outline.origin().length).max().orElse(0);
    rotation = new Rotation(Math.max(bits, schema.dim()), manifest.seed());
    pool =
        files.pool(
            (shard, folder) -> new CellsShard(folder, schema, Math.toIntExact(shard.rows())));
    exact = new ShardByShard(pool);
  }

  @Override
  public List<Hit> search(Request request) {
    Effort effort = request.effort();
    // All products with a zero query tie, and the smallest ids may be anywhere.
    if (effort == null
        || (schema.metric() == Metric.DOT
            && Kernels.ACTIVE.dot(request.vector(), request.vector()) == 0)) {
      return exact.search(request);
    }
    try (Probe probe = new Probe(this, request, effort)) {
      return probe.run();
    }
  }

  @Override
  public double contrast(Request request) {
    try (Probe probe = new Probe(this, request, Objects.requireNonNull(request.effort()))) {
      return probe.contrast();
    }
  }

  @Override
  public List<Entry> find(Object id, Scope scope) {
    return exact.find(id, scope);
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
