package dev.atlatl.sqlite;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.Metric;
import dev.atlatl.shard.Backend;
import dev.atlatl.shard.Searcher;
import dev.atlatl.shard.ShardByShard;
import dev.atlatl.shard.ShardSpec;
import dev.atlatl.shard.ShardWriter;
import dev.atlatl.snapshot.Effort;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.ShardFiles;
import dev.atlatl.table.TableSearcher;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The entry point of the sqlite-vec backend. */
public final class SqliteVecBackend implements Backend {
  private static final String FILE = "shard.sqlite";
  private static final int MAX_DIM = 8192;

  @Override
  public String name() {
    return "sqlite-vec";
  }

  @Override
  public void check(ShardSpec spec) {
    require(spec.schema().metric() != Metric.DOT, "has no dot product. Use cosine or l2");
    require(spec.schema().dim() <= MAX_DIM, "takes at most 8192 dimensions. Use fewer");
    require(spec.options().isEmpty(), "takes no index options. Remove " + spec.options().keySet());
    Vec0.requireBundled();
  }

  @Override
  public ShardWriter create(ShardSpec spec, Path folder) throws IOException {
    return new SqliteWriter(spec.schema(), folder.resolve(FILE));
  }

  @Override
  public Searcher open(Manifest manifest, ShardFiles files) {
    return new ShardByShard(
        files.pool(
            (shard, folder) ->
                new TableSearcher(
                    new SqliteTable(folder.resolve(FILE)), manifest.schema(), shard)));
  }

  /** vec0 has no approximate search. */
  @Override
  public List<Effort> ladder(double recall) {
    return List.of();
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new ConfigValidationException(
          "The sqlite-vec backend " + problem + ", or choose another backend.");
    }
  }
}
