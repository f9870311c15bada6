package dev.atlatl.snapshot;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names of an index's files. A run's id begins with its start time, so ids sort by age. */
final class Layout {
  static final String CURRENT = "_CURRENT";
  static final String MANIFESTS = "manifests";
  static final List<String> TOP_FOLDERS = List.of("shards", "vector_meta", "leases", MANIFESTS);

  private static final String TIME = "uuuuMMdd-HHmmss";
  private static final String ID = "(\\d{8}-\\d{6}-[0-9a-f]{8})";
  private static final String TEMPORARY = "(\\.\\w+\\.tmp)?";
  private static final List<Pattern> RUN_FILES =
      Stream.of(
              "shards/run_id=ID/(db=\\d+/(attempt=\\d+-[0-9a-f]{8}/.*)?)?",
              "vector_meta/run_id=ID/(\\w+\\.npy" + TEMPORARY + ")?",
              "leases/run_id=ID/(lease" + TEMPORARY + ")?",
              "manifests/\\d{8}T\\d{6}Z_run_id=ID/(manifest" + TEMPORARY + ")?")
          .map(pattern -> Pattern.compile(pattern.replace("ID", ID)))
          .toList();

  private Layout() {}

  static String newRun(Instant now) {
    return DateTimeFormatter.ofPattern(TIME).format(now.atOffset(ZoneOffset.UTC)) + "-" + unique();
  }

  static boolean isRun(String text) {
    return text.matches(ID);
  }

  /** The run that wrote a listed path, unless it is somebody else's file. */
  static Optional<String> runOf(String path) {
    return RUN_FILES.stream()
        .map(pattern -> pattern.matcher(path))
        .filter(Matcher::matches)
        .map(file -> file.group(1))
        .findFirst();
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
