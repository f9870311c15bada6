package dev.atlatl.runtime;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.atlatl.AtlatlException;
import dev.atlatl.ConfigValidationException;
import dev.atlatl.Sharding;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.Shard;
import dev.atlatl.spark.build.BuildResult;
import dev.atlatl.spark.build.ShardingChoice;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Moves values in one piece, as JSON, where Py4J would make a call for each number. */
public final class PythonBridge {
  private static final ObjectMapper JSON =
      new ObjectMapper().setDefaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.FAIL));

  private PythonBridge() {}

  /** Centroids and hyperplanes come as JSON. */
  public static Sharding sharding(
      @Nullable String strategy,
      @Nullable Integer shards,
      @Nullable String centroids,
      @Nullable Integer hashBits,
      @Nullable String hyperplanes,
      @Nullable String shardColumn,
      @Nullable String cel,
      Map<String, String> celColumns) {
    return new ShardingChoice(
            strategy,
            shards,
            vectors(centroids, "centroids"),
            hashBits,
            vectors(hyperplanes, "hyperplanes"),
            shardColumn,
            cel,
            celColumns,
            option -> option.replace("cel-column", "cel-columns").replace('-', '_'))
        .sharding();
  }

  /** The fields of Python's {@code BuildResult}. */
  public static String json(BuildResult result) {
    Manifest manifest = result.manifest();
    ObjectNode json =
        JSON.createObjectNode()
            .put("snapshot", result.snapshot())
            .put("rows", result.rows())
            .put("dim", manifest.schema().dim())
            .put("metric", manifest.schema().metric().toString())
            .put("backend", manifest.backend())
            .put("strategy", manifest.routing().strategy())
            .put("recall", manifest.recall())
            .put("manifest_location", result.manifestLocation())
            .put("published", result.published())
            .put("skipped_rows", result.skippedRows())
            .put("shuffle_bytes", result.shuffleBytes());
    manifest.labels().forEach(json.putObject("labels")::put);
    result.skippedExamples().forEach(json.putArray("skipped_examples")::add);
    ObjectNode timings = json.putObject("timings");
    result.timings().forEach((step, time) -> timings.put(step, time.toMillis() / 1000.0));
    ArrayNode shards = json.putArray("shards");
    for (Shard shard : result.shards()) {
      shards
          .addObject()
          .put("number", shard.number())
          .put("rows", shard.rows())
          .put("bytes", shard.bytes())
          .put("attempt", shard.attempt())
          .put("checkpoint_id", shard.checkpointId());
    }
    return json.toString();
  }

  /** Atlatl's own exception among the causes, if there is one. */
  public static @Nullable AtlatlException cause(Throwable failure) {
    return ExceptionUtils.throwableOfType(failure, AtlatlException.class);
  }

  private static @Nullable List<float[]> vectors(@Nullable String json, String name) {
    try {
      return json == null ? null : List.of(JSON.readValue(json, float[][].class));
    } catch (JsonProcessingException e) {
      throw new ConfigValidationException(
          "Give the " + name + " as rows of finite numbers: a list of lists, or a 2-D array.");
    }
  }
}
