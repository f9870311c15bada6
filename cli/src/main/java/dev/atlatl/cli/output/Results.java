package dev.atlatl.cli.output;

import dev.atlatl.Hit;
import dev.atlatl.IndexReader;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.Shard;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The objects that both the commands and the server answer with. */
public final class Results {
  private Results() {}

  /** The answer to one query. */
  public static Map<String, ?> hits(List<Hit> hits) {
    return Map.of("hits", hits);
  }

  public static Map<String, ?> info(IndexReader reader) {
    Map<String, @Nullable Object> info = snapshot(reader.manifest());
    info.put("kernel", IndexReader.kernels());
    return info;
  }

  public static Map<String, @Nullable Object> snapshot(Manifest manifest) {
    IndexSchema schema = manifest.schema();
    Manifest.Source source = manifest.source();
    return Json.object(
        "snapshot", manifest.snapshot(),
        "created_at", manifest.createdAt(),
        "rows", manifest.rows(),
        "bytes", new Bytes(manifest.bytes()),
        "dim", schema.dim(),
        "metric", schema.metric(),
        "backend", manifest.backend(),
        "index_options", manifest.indexOptions(),
        "strategy", manifest.routing().strategy(),
        "rule", manifest.routing().rule(),
        "recall", Math.round(manifest.recall() * 1e4) / 1e4,
        "recall_target", manifest.recallTarget(),
        "id", types(List.of(schema.id())),
        "vector", schema.vector(),
        "payload", types(schema.payload()),
        "context", types(schema.context()),
        "labels", manifest.labels(),
        "source",
            source == null ? null : Json.object("uri", source.uri(), "version", source.version()),
        "shards", manifest.shards().stream().map(Results::shard).toList());
  }

  private static Map<String, ?> shard(Shard shard) {
    return Json.object(
        "shard", shard.number(),
        "rows", shard.rows(),
        "bytes", new Bytes(shard.bytes()),
        "attempt", shard.attempt(),
        "checkpoint_id", shard.checkpointId());
  }

  private static Map<String, ?> types(List<Column> columns) {
    Map<String, @Nullable Object> types = Json.object();
    columns.forEach(column -> types.put(column.name(), column.type()));
    return types;
  }
}
