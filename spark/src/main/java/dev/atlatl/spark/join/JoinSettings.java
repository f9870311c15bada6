package dev.atlatl.spark.join;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.storage.Sizes;
import dev.atlatl.storage.StorageOptions;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.SparkContext;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.SparkSession;
import scala.jdk.javaapi.CollectionConverters;

/** The session's settings that steer a nearest join. */
record JoinSettings(SparkSession spark) {
  static final String MAX_INDEX_BYTES = "spark.atlatl.nearestJoin.maxIndexBytes";
  static final String KEEP_OPEN = "spark.atlatl.nearestJoin.keepOpen";
  static final String REWRITE = "spark.atlatl.nearestJoin.rewrite";
  static final String TEMP_DIR = "spark.atlatl.nearestJoin.tempDir";
  static final String STORAGE_PREFIX = "spark.atlatl.storage.";

  /** When {@code APPROX NEAREST} goes through an index. */
  enum Rewrite {
    AUTO,
    ALWAYS,
    OFF
  }

  /** How much of an index one executor holds at a time. */
  long maxIndexBytes() {
    SparkContext context = spark.sparkContext();
    return get(MAX_INDEX_BYTES)
        .map(text -> Sizes.parse(MAX_INDEX_BYTES, text))
        .orElse(
            context.isLocal()
                ? Runtime.getRuntime().maxMemory()
                : (long) context.executorMemory() << 20);
  }

  int tasksPerExecutor() {
    SparkContext context = spark.sparkContext();
    int cores =
        context.isLocal()
            ? context.defaultParallelism()
            : context.conf().getInt("spark.executor.cores", 1);
    return Math.max(1, cores / context.conf().getInt("spark.task.cpus", 1));
  }

  /** How long an executor keeps an index open after its last task. */
  Duration keepOpen() {
    return parsed(KEEP_OPEN, JavaUtils::timeStringAsMs, "a time such as 30s")
        .map(Duration::ofMillis)
        .orElse(Duration.ofSeconds(30));
  }

  Rewrite rewrite() {
    return parsed(
            REWRITE, text -> Rewrite.valueOf(text.toUpperCase(Locale.ROOT)), "auto, always or off")
        .orElse(Rewrite.AUTO);
  }

  /** Where temporary indexes go. Only a local Spark has a place for them by itself. */
  Optional<String> tempDir() {
    return get(TEMP_DIR)
        .or(
            () ->
                Optional.of(System.getProperty("java.io.tmpdir"))
                    .filter(unused -> spark.sparkContext().isLocal()));
  }

  /** The join's own storage options or, if it has none, the session's. */
  StorageOptions storage(JoinOptions options) {
    if (!options.storageOptions.isEmpty()) {
      return StorageOptions.of(options.storageOptions);
    }
    Map<String, String> values = new HashMap<>();
    CollectionConverters.asJava(spark.conf().getAll())
        .forEach(
            (key, value) -> {
              if (key.startsWith(STORAGE_PREFIX)) {
                values.put(key.substring(STORAGE_PREFIX.length()), value);
              }
            });
    return StorageOptions.of(values);
  }

  /** A column's name in the form by which Spark tells names apart. */
  String folded(String name) {
    boolean caseSensitive = spark.sessionState().conf().caseSensitiveAnalysis();
    return caseSensitive ? name : name.toLowerCase(Locale.ROOT);
  }

  private Optional<String> get(String key) {
    return Optional.of(spark.conf().get(key, "").strip()).filter(text -> !text.isEmpty());
  }

  private <T> Optional<T> parsed(String key, Function<String, T> parser, String expected) {
    try {
      return get(key).map(parser);
    } catch (IllegalArgumentException e) {
      throw new ConfigValidationException(
          "%s must be %s, not '%s'.".formatted(key, expected, spark.conf().get(key)));
    }
  }
}
