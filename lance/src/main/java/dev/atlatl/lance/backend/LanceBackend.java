package dev.atlatl.lance.backend;

import dev.atlatl.shard.Backend;
import dev.atlatl.shard.Searcher;
import dev.atlatl.shard.ShardByShard;
import dev.atlatl.shard.ShardSpec;
import dev.atlatl.shard.ShardWriter;
import dev.atlatl.snapshot.Effort;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.ShardFiles;
import dev.atlatl.table.TableSearcher;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The entry point of the lance backend. An effort's breadth is HNSW's {@code ef} in a search for 10
 * hits, and its depth how many candidates are reranked for each hit.
 */
public final class LanceBackend implements Backend {
  @Override
  public String name() {
    return "lance";
  }

  @Override
  public void check(ShardSpec spec) {
    new VectorIndex(spec).check();
  }

  @Override
  public ShardWriter create(ShardSpec spec, Path folder) {
    return new LanceWriter(spec, folder);
  }

  @Override
  public Searcher open(Manifest manifest, ShardFiles files) {
    return new ShardByShard(
        files.pool(
            (shard, folder) ->
                new TableSearcher(
                    new LanceShard(folder, manifest.schema().metric()), manifest.schema(), shard)));
  }

  /** Each query costs Lance about a millisecond however small it is, so the steps are wide. */
  @Override
  public List<Effort> ladder(double recall) {
    return IntStream.of(32, 48, 64, 96, 128, 192, 256, 512, 1024, 2048)
        .mapToObj(ef -> new Effort(ef, Math.max(1.5, ef / 48.0)))
        .toList();
  }
}
