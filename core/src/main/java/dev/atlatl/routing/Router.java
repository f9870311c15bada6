package dev.atlatl.routing;

import dev.atlatl.UnsupportedFormatException;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.snapshot.Manifest.Routing;
import dev.atlatl.snapshot.StoredFile;
import dev.atlatl.vector.Matrix;
import dev.atlatl.vector.Npy;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends rows to shards, and tells a search where to look first. Thread-safe. */
public sealed interface Router permits ClusterRouter, LshRouter, KeyRouter {
  String CLUSTER = "cluster";
  String LSH = "lsh";
  String EXPLICIT = "explicit";
  String CEL = "cel";

  /**
   * The shard of a valid row. It may be out of range where the user's data or expression gives it.
   *
   * @param keys the context's values, or the explicit shard number
   */
  long shardOf(Object id, float[] vector, List<@Nullable Object> keys);

  /** All shards, those likeliest to hold the query's neighbours first. */
  int[] rank(float[] query);

  static Router of(Routing routing, @Nullable Matrix matrix, IndexSchema schema, int shards) {
    return switch (routing.strategy()) {
      case CLUSTER ->
          new ClusterRouter(
              Objects.requireNonNull(matrix), routing.cuts(), schema.metric(), shards);
      case LSH -> new LshRouter(Objects.requireNonNull(matrix), schema.metric(), shards);
      case EXPLICIT -> KeyRouter.explicit(shards);
      case CEL -> KeyRouter.cel(Objects.requireNonNull(routing.rule()), schema.context(), shards);
      default ->
          throw new UnsupportedFormatException(
              "The snapshot's strategy '" + routing.strategy() + "' is unknown. Upgrade Atlatl.");
    };
  }

  /** The router as a snapshot stores it. */
  static Router load(
      Routing routing, Function<StoredFile, byte[]> files, IndexSchema schema, int shards) {
    StoredFile file = routing.matrix();
    return of(
        routing, file == null ? null : Npy.read(files.apply(file), file.path()), schema, shards);
  }

  /** Whether {@link #rank} knows anything of where vectors lie. */
  static boolean isByVector(Routing routing) {
    return routing.matrix() != null;
  }
}
