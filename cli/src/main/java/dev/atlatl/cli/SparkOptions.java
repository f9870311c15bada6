package dev.atlatl.cli;

import dev.atlatl.storage.StorageOptions;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Option;

/** A mixin for the commands that run Spark. With it, Spark's log goes to a file. */
final class SparkOptions {
  private static final String EXTENSION = "dev.atlatl.spark.AtlatlExtensions";
  private static final Map<String, String> S3_DEFAULTS =
      Map.of(
          "fs.s3.impl", "org.apache.hadoop.fs.s3a.S3AFileSystem",
          "fs.s3a.input.stream.type", "classic",
          "fs.s3a.retry.limit", "2",
          "fs.s3a.aws.credentials.provider",
              "org.apache.hadoop.fs.s3a.TemporaryAWSCredentialsProvider,"
                  + "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider,"
                  + "software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider");

  @Option(
      names = "--master",
      order = BaseCommand.SHARED - 2,
      paramLabel = "URL",
      description = "The Spark cluster. Default: this machine's cores.")
  private String master = "local[*]";

  @Option(
      names = "--conf",
      order = BaseCommand.SHARED - 1,
      paramLabel = "KEY=VALUE",
      description = "A Spark setting. Repeatable.")
  private Map<String, String> conf = new LinkedHashMap<>();

  /** Starts Spark. It stops when the JVM exits. */
  SparkSession start(StorageOptions storage) {
    SparkSession.Builder builder = SparkSession.builder();
    settings().forEach(builder::config);
    // A session of its own, so that commands in one JVM share no views or settings.
    SparkSession session = builder.create();
    Configuration hadoop = session.sparkContext().hadoopConfiguration();
    Map<String, String> s3 = new LinkedHashMap<>(S3_DEFAULTS);
    s3.keySet().removeIf(key -> conf.containsKey("spark.hadoop." + key));
    s3.putAll(storage.forHadoop());
    // Not as Spark settings, which reach event logs and the UI.
    s3.forEach(hadoop::set);
    SparkSession.setActiveSession(session);
    return session;
  }

  private Map<String, String> settings() {
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("spark.master", master);
    settings.put("spark.app.name", "atlatl");
    settings.put("spark.ui.enabled", "false");
    settings.put("spark.sql.datetime.java8API.enabled", "true");
    settings.put("spark.sql.artifact.isolation.enabled", "false");
    settings.put(
        "spark.sql.warehouse.dir",
        Path.of(System.getProperty("java.io.tmpdir"), "atlatl-warehouse").toString());
    if (conf.getOrDefault("spark.master", master).matches("local(\\[.*)?")) {
      settings.put("spark.driver.host", "127.0.0.1");
      settings.put("spark.driver.bindAddress", "127.0.0.1");
      int cores = Runtime.getRuntime().availableProcessors();
      settings.put("spark.sql.shuffle.partitions", String.valueOf(4 * cores));
    } else if (System.getenv("ATLATL_JARS") != null) {
      settings.put("spark.jars", asUris(System.getenv("ATLATL_JARS")));
    }
    settings.put("spark.sql.extensions", EXTENSION);
    conf.forEach(
        (key, value) ->
            settings.merge(
                key, value, (ours, theirs) -> isList(key) ? join(ours, theirs) : theirs));
    return settings;
  }

  private static boolean isList(String key) {
    return key.equals("spark.jars") || key.equals("spark.sql.extensions");
  }

  private static String join(String ours, String theirs) {
    return theirs.contains(ours) ? theirs : ours + "," + theirs;
  }

  private static String asUris(String classPath) {
    return Arrays.stream(classPath.split(File.pathSeparator))
        .map(jar -> Path.of(jar).toUri().toString())
        .collect(Collectors.joining(","));
  }
}
