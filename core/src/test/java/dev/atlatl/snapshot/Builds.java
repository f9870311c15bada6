package dev.atlatl.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.atlatl.Metric;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.ColumnType;
import dev.atlatl.schema.ColumnType.Kind;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.storage.Storage.Listed;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Builds whose shards hold text: the run's id and the shard's number, padded to a known size. */
final class Builds {
  static final int SHARD_BYTES = 1000;
  static final IndexSchema SCHEMA = schema(Kind.LONG, 4, Metric.COSINE);

  /** An open shard. */
  static final class Text implements Closeable {
    final Path file;
    volatile boolean closed;

    Text(Shard shard, Path folder) {
      this.file = folder.resolve("nested/text");
    }

    String read() {
      assertThat(closed).isFalse();
      try {
        return Files.readString(file).strip();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void close() {
      assertThat(closed).isFalse();
      assertThat(file).as("a shard is closed before its files go").exists();
      closed = true;
    }
  }

  private Builds() {}

  static IndexSchema schema(Kind id, int dim, Metric metric) {
    List<Column> payload = List.of(new Column("prices", ColumnType.list(ColumnType.decimal(9, 2))));
    return new IndexSchema(
        new Column("id", ColumnType.of(id)), "v", dim, metric, payload, List.of());
  }

  static String publish(SnapshotStore store) {
    return publish(store, 2).snapshot();
  }

  static Manifest publish(SnapshotStore store, int shards) {
    try (BuildRun run = BuildRun.begin(store, false)) {
      Manifest manifest = write(run, SCHEMA, shards);
      run.finish(manifest);
      run.publish();
      return manifest;
    }
  }

  static String finishOnly(SnapshotStore store, IndexSchema schema, boolean force) {
    try (BuildRun run = BuildRun.begin(store, force)) {
      run.finish(write(run, schema, 2));
      return run.id();
    }
  }

  /** Shards of 10 rows each. Shard 0 is written twice, with the same attempt number. */
  static Manifest write(BuildRun run, IndexSchema schema, int count) {
    StoredFile matrix = run.storeMetadata("centroids.npy", run.id().getBytes(UTF_8));
    attempt(run, 0);
    List<Shard> shards = new ArrayList<>();
    for (int shard = 0; shard < count; shard++) {
      shards.add(attempt(run, shard));
    }
    return manifest(run.id(), schema, matrix, shards);
  }

  static Manifest manifest(String id, IndexSchema schema, StoredFile matrix, List<Shard> shards) {
    return new Manifest(
        id,
        Instant.now(),
        schema,
        "text",
        Map.of("M", "16"),
        7,
        new Manifest.Routing("cluster", null, matrix, List.of(0.0, 0.1 + 0.2, 2.0)),
        shards,
        0.95,
        List.of(new RecallLevel(0.95, 0.961, 2, new Effort(3.5, 20))),
        Map.of("teamName", "søk \"1\"\n"),
        new Manifest.Source("/tables/pages", Long.MAX_VALUE));
  }

  static Shard attempt(BuildRun run, int shard) {
    try (ShardAttempt attempt = run.output().begin(shard, 0)) {
      Files.writeString(attempt.folder().resolve("head"), "head " + shard % 10);
      Path text = Files.createDirectory(attempt.folder().resolve("nested")).resolve("text");
      Files.writeString(text, String.format("%" + (SHARD_BYTES - 6) + "s", run.id() + "/" + shard));
      return attempt.commit(10);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads all of the current snapshot, asserts that it is of one piece, and gives its id. */
  static String readCurrent(SnapshotStore store) {
    Manifest manifest = store.current();
    try (ShardFiles files = new ShardFiles(store, manifest)) {
      assertThat(files.read(manifest.routing().matrix())).asString().isEqualTo(manifest.snapshot());
      ShardPool<Text> pool = files.pool(Text::new);
      for (Shard shard : manifest.shards()) {
        try (Lease<Text> lease = pool.acquire(shard.number())) {
          assertThat(lease.get().read()).isEqualTo(manifest.snapshot() + "/" + shard.number());
        }
      }
    }
    return manifest.snapshot();
  }

  /** Everything in the index but {@code _CURRENT}. */
  static List<String> stored(SnapshotStore store) {
    return Layout.TOP_FOLDERS.stream()
        .flatMap(folder -> store.storage().list(folder).stream())
        .map(Listed::path)
        .sorted()
        .toList();
  }

  /** What {@link #stored} gives for an index of just these snapshots. */
  static List<String> filesOf(SnapshotStore store, String... snapshots) {
    List<String> paths = new ArrayList<>();
    for (String snapshot : snapshots) {
      paths.add(Layout.manifest(snapshot));
      store.manifest(snapshot).files().forEach(file -> paths.add(file.path()));
    }
    return paths.stream().sorted().toList();
  }

  static CleanupReport cleanupAfter(Duration time, SnapshotStore store, Retention retention) {
    Clock later = Clock.offset(Clock.systemUTC(), time);
    try (SnapshotStore future = new SnapshotStore(store.location(), store.options(), later)) {
      return new Cleanup(future, retention).run();
    }
  }
}
