package dev.atlatl.shard;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.snapshot.Effort;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.ShardFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** A way to store and search shards. Making one must not load native code. */
public interface Backend {
  String name();

  /** Throws {@link ConfigValidationException} for a metric or option that it cannot serve. */
  void check(ShardSpec spec);

  /** Starts a shard in an empty local folder. A shard gets at least one row. */
  ShardWriter create(ShardSpec spec, Path folder) throws IOException;

  /** Opens a snapshot, and each of its shards when a search first needs it. */
  Searcher open(Manifest manifest, ShardFiles files);

  /**
   * The efforts that a build tries for this recall, cheapest first. If none reaches it, searches
   * are exact.
   */
  List<Effort> ladder(double recall);

  /** Whether a search finds the nearest parts of all shards itself, and skips the others. */
  default boolean ranksShards() {
    return false;
  }

  static Backend named(String name) {
    List<String> names = new ArrayList<>();
    for (Backend backend : ServiceLoader.load(Backend.class, Backend.class.getClassLoader())) {
      if (backend.name().equals(name)) {
        return backend;
      }
      names.add(backend.name());
    }
    throw new ConfigValidationException(
        "No backend '"
            + name
            + "' is on the class path, which has "
            + String.join(", ", names)
            + ". The lance backend is in atlatl-lance, and sqlite-vec in atlatl-sqlite.");
  }
}
