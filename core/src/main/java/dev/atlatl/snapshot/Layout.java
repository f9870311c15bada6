package dev.atlatl.snapshot;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of an index's files. A run's id begins with its start time, so ids sort by age. */
final class Layout {
  static final String CURRENT = "_CURRENT";
  static final List<String> TOP_FOLDERS = List.of("shards", "vector_meta", "leases", "manifests");

  private static final String TIME = "uuuuMMdd-HHmmss";
  private static final String ID = "(\\d{8}-\\d{6}-[0-9a-f]{8})";
  private static final Pattern RUN_FILE =
      Pattern.compile(
          "(?:shards/|vector_meta/|leases/|manifests/\\d{8}T\\d{6}Z_)run_id=" + ID + "/(.*)",
          Pattern.DOTALL);
  private static final Pattern IN_SHARDS =
      Pattern.compile("(db=\\d+/(attempt=\\d+-[0-9a-f]{8}/.*)?)?", Pattern.DOTALL);

  private Layout() {}

  static String newRun(Instant now) {
    return DateTimeFormatter.ofPattern(TIME).format(now.atOffset(ZoneOffset.UTC)) + "-" + unique();
  }

  static boolean isRun(String text) {
    return text.matches(ID);
  }

  static Instant startOf(String run) {
    return LocalDateTime.parse(run.substring(0, TIME.length()), DateTimeFormatter.ofPattern(TIME))
        .toInstant(ZoneOffset.UTC);
  }

  /** The run that wrote a listed path, unless it is somebody else's file. */
  static Optional<String> runOf(String path) {
    Matcher file = RUN_FILE.matcher(path);
    boolean ours =
        file.matches()
            && (!path.startsWith("shards/") || IN_SHARDS.matcher(file.group(2)).matches());
    return ours ? Optional.of(file.group(1)) : Optional.empty();
  }

  static String manifestFolder(String run) {
    return "manifests/" + run.substring(0, TIME.length()).replace('-', 'T') + "Z_run_id=" + run;
  }

  static String manifest(String run) {
    return manifestFolder(run) + "/manifest";
  }

  static String leaseFolder(String run) {
    return "leases/run_id=" + run;
  }

  static String lease(String run) {
    return leaseFolder(run) + "/lease";
  }

  static String metadata(String run) {
    return "vector_meta/run_id=" + run;
  }

  static String shards(String run) {
    return "shards/run_id=" + run;
  }

  /** Spark's attempt numbers restart when a stage is retried, hence the random part. */
  static String newAttempt(String run, int shard, int attempt) {
    return String.format(
        Locale.ROOT, "%s/db=%05d/attempt=%02d-%s", shards(run), shard, attempt, unique());
  }

  static String unique() {
    return UUID.randomUUID().toString().substring(0, 8);
  }
}
