package dev.atlatl.lance.backend;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.Metric;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.shard.ShardSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.lance.Dataset;
import org.lance.index.DistanceType;
import org.lance.index.IndexOptions;
import org.lance.index.IndexParams;
import org.lance.index.IndexType;
import org.lance.index.vector.HnswBuildParams;
import org.lance.index.vector.IvfBuildParams;
import org.lance.index.vector.PQBuildParams;
import org.lance.index.vector.SQBuildParams;
import org.lance.index.vector.VectorIndexParams;

/** The user's index options, checked here because Lance may abort the JVM on a bad one. */
final class VectorIndex {
  private static final List<String> TYPES =
      List.of("ivf_hnsw_sq", "ivf_hnsw_pq", "ivf_sq", "ivf_pq", "ivf_flat");
  private static final int ROWS_PER_GRAPH = 1 << 20;
  private static final int PQ_TRAINING_ROWS = 256;

  /** A whole number that applies to the index types whose name has this part. */
  private enum Setting {
    M("hnsw", 2, 256),
    EF_CONSTRUCTION("hnsw", 1, 10_000),
    MAX_LEVEL("hnsw", 1, 16),
    NUM_PARTITIONS("ivf", 1, 1 << 20),
    MAX_ITERS("ivf", 1, 1000),
    SAMPLE_RATE("ivf", 1, 65_536),
    NUM_SUB_VECTORS("pq", 1, 65_536);

    final String part;
    final int least;
    final int most;

    Setting(String part, int least, int most) {
      this.part = part;
      this.least = least;
      this.most = most;
    }

    String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private final IndexSchema schema;
  private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final String type;

  VectorIndex(ShardSpec spec) {
    schema = spec.schema();
    options.putAll(spec.options());
    type = options.getOrDefault("index_type", TYPES.get(0)).toLowerCase(Locale.ROOT);
  }

  static DistanceType distanceType(Metric metric) {
    return switch (metric) {
      case COSINE -> DistanceType.Cosine;
      case L2 -> DistanceType.L2;
      case DOT -> DistanceType.Dot;
    };
  }

  void check() {
    require(TYPES.contains(type), "has no index_type '" + type + "'. Use one of " + TYPES);
    List<String> known = new ArrayList<>(List.of("index_type"));
    for (Setting setting : Setting.values()) {
      if (type.contains(setting.part)) {
        known.add(setting.key());
        get(setting, 0);
      }
    }
    for (String key : options.keySet()) {
      require(
          known.contains(key.toLowerCase(Locale.ROOT)),
          "has no index option '%s' for %s. Use %s".formatted(key, type, known));
    }
    require(
        schema.dim() % subVectors() == 0,
        "needs a num_sub_vectors that divides the dimension " + schema.dim());
  }

  /** Lance scans a dataset that is too small to train the index. */
  void build(Dataset dataset, String column, int rows) {
    if (type.contains("pq") && rows < PQ_TRAINING_ROWS) {
      return;
    }
    int partitions =
        type.contains("hnsw") ? rows / ROWS_PER_GRAPH + 1 : (int) Math.sqrt(rows) / 2 + 1;
    VectorIndexParams.Builder params =
        new VectorIndexParams.Builder(
                new IvfBuildParams.Builder()
                    .setNumPartitions(Math.min(rows, get(Setting.NUM_PARTITIONS, partitions)))
                    .setMaxIters(get(Setting.MAX_ITERS, 50))
                    .setSampleRate(get(Setting.SAMPLE_RATE, 256))
                    .build())
            .setDistanceType(distanceType(schema.metric()));
    if (type.contains("hnsw")) {
      params.setHnswParams(
          new HnswBuildParams.Builder()
              .setM(get(Setting.M, 20))
              .setEfConstruction(get(Setting.EF_CONSTRUCTION, 150))
              .setMaxLevel((short) get(Setting.MAX_LEVEL, 7))
              .build());
    }
    if (type.contains("sq")) {
      params.setSqParams(new SQBuildParams.Builder().build());
    }
    if (type.contains("pq")) {
      params.setPqParams(new PQBuildParams.Builder().setNumSubVectors(subVectors()).build());
    }
    dataset.createIndex(
        IndexOptions.builder(
                List.of(column),
                IndexType.valueOf(type.toUpperCase(Locale.ROOT)),
                IndexParams.builder().setVectorIndexParams(params.build()).build())
            .build());
  }

  private int subVectors() {
    int width = IntStream.of(4, 3, 2, 1).filter(n -> schema.dim() % n == 0).findFirst().orElse(1);
    return get(Setting.NUM_SUB_VECTORS, Math.max(1, schema.dim() / width));
  }

  private int get(Setting setting, int fallback) {
    String text = options.get(setting.key());
    if (text == null) {
      return fallback;
    }
    int value = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
    require(
        value >= setting.least && value <= setting.most,
        "needs a whole number from %s to %s for %s, not '%s'"
            .formatted(setting.least, setting.most, setting.key(), text));
    return value;
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new ConfigValidationException("The lance backend " + problem + ".");
    }
  }
}
