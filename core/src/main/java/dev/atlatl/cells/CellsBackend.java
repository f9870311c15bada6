package dev.atlatl.cells;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.shard.Backend;
import dev.atlatl.shard.Searcher;
import dev.atlatl.shard.ShardSpec;
import dev.atlatl.shard.ShardWriter;
import dev.atlatl.snapshot.Effort;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.ShardFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.DoubleStream;

/**
 * The entry point of the cells backend. An effort's breadth is the codes that a typical search
 * scans, and its depth the standard deviations of error that the rerank allows for.
 */
public final class CellsBackend implements Backend {
  static final String CELLS_FILE = "cells.bin";
  static final String REGIONS_FILE = "regions.npy";

  private static final int LEAST_BREADTH = 200;

  @Override
  public String name() {
    return "cells";
  }

  @Override
  public void check(ShardSpec spec) {
    if (!spec.options().isEmpty()) {
      throw new ConfigValidationException(
          "The cells backend tunes itself and takes no index options. Remove "
              + spec.options().keySet()
              + ", or choose the lance backend.");
    }
  }

  @Override
  public ShardWriter create(ShardSpec spec, Path folder) throws IOException {
    return new CellsWriter(spec, folder);
  }

  @Override
  public Searcher open(Manifest manifest, ShardFiles files) {
    return new CellsSearcher(manifest, files);
  }

  /** Depth grows with breadth: the longer the scan, the less a few more reranks cost beside it. */
  @Override
  public List<Effort> ladder(double recall) {
    double depth = -0.4 - 0.35 * Math.log(1 - recall);
    return DoubleStream.iterate(
            LEAST_BREADTH,
            breadth -> breadth < 1e7,
            breadth -> breadth * (breadth < 1e5 ? 1.035 : 1.5))
        .mapToObj(
            breadth ->
                new Effort(
                    Math.rint(breadth),
                    Math.rint(100 * (depth + 0.22 * Math.log(breadth / LEAST_BREADTH))) / 100))
        .toList();
  }

  @Override
  public boolean ranksShards() {
    return true;
  }
}
