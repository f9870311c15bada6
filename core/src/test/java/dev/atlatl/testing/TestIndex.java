package dev.atlatl.testing;

import dev.atlatl.Metric;
import dev.atlatl.Sharding;
import dev.atlatl.build.Calibration;
import dev.atlatl.build.Neighbours;
import dev.atlatl.build.ShardJob;
import dev.atlatl.build.TestQuery;
import dev.atlatl.routing.Census;
import dev.atlatl.routing.Router;
import dev.atlatl.routing.RoutingPlan;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.ColumnType;
import dev.atlatl.schema.ColumnType.Kind;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.shard.Backend;
import dev.atlatl.shard.Row;
import dev.atlatl.shard.ShardSpec;
import dev.atlatl.snapshot.BuildRun;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.Shard;
import dev.atlatl.snapshot.SnapshotStore;
import dev.atlatl.storage.StorageOptions;
import dev.atlatl.vector.KMeans;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** Builds and publishes an index from rows in memory, by the steps of a Spark build. */
public final class TestIndex {
  private final List<Row> rows;
  private String backend = "cells";
  private Map<String, String> indexOptions = Map.of();
  private Map<String, String> storageOptions = Map.of();
  private Metric metric = Metric.L2;
  private Sharding sharding = Sharding.cluster(2);
  private List<Column> payload = List.of();
  private List<Column> context = List.of();
  private int queries = 300;

  private TestIndex(List<Row> rows) {
    this.rows = rows;
  }

  public static TestIndex of(List<Row> rows) {
    return new TestIndex(rows);
  }

  public TestIndex backend(String name) {
    backend = name;
    return this;
  }

  public TestIndex indexOptions(Map<String, String> options) {
    indexOptions = options;
    return this;
  }

  public TestIndex storageOptions(Map<String, String> options) {
    storageOptions = options;
    return this;
  }

  public TestIndex metric(Metric value) {
    metric = value;
    return this;
  }

  /** An explicit shard column must be in the payload. */
  public TestIndex sharding(Sharding value) {
    sharding = value;
    return this;
  }

  public TestIndex payload(Column... columns) {
    payload = List.of(columns);
    return this;
  }

  public TestIndex context(Column... columns) {
    context = List.of(columns);
    return this;
  }

  /** How many queries measure recall. */
  public TestIndex queries(int count) {
    queries = count;
    return this;
  }

  public Manifest publish(Object location) {
    Column id =
        new Column(
            "id", ColumnType.of(rows.get(0).id() instanceof String ? Kind.STRING : Kind.LONG));
    IndexSchema schema =
        new IndexSchema(id, "vector", rows.get(0).vector().length, metric, payload, context);
    ShardSpec spec = new ShardSpec(schema, indexOptions, 1);
    Backend.named(backend).check(spec);
    List<float[]> sample = sample(20_000).stream().map(Row::vector).toList();
    Census census = centroids -> Census.of(sample.iterator(), centroids, metric);
    RoutingPlan plan =
        RoutingPlan.byKeys(sharding, schema)
            .orElseGet(
                () -> RoutingPlan.train(sharding, sharding.shards(), sample, census, schema, 1));
    List<TestQuery> tests =
        sample(rows.size() > Calibration.EXACT_ROWS ? queries : 0).stream()
            .map(row -> new TestQuery(row.vector(), values(row, context, schema), false))
            .toList();
    List<Column> keys =
        sharding instanceof Sharding.Explicit explicit
            ? payload.stream().filter(column -> column.name().equals(explicit.column())).toList()
            : context;
    Router router = plan.router(schema);
    Map<Long, List<Row>> routed =
        rows.stream()
            .collect(
                Collectors.groupingBy(
                    row -> router.shardOf(row.id(), row.vector(), values(row, keys, schema))));

    try (SnapshotStore store =
            SnapshotStore.open(location.toString(), StorageOptions.of(storageOptions));
        BuildRun run = BuildRun.begin(store, true)) {
      ShardJob job = new ShardJob(run.output(), backend, spec, 1000, 0);
      List<Shard> shards = new ArrayList<>();
      Neighbours truth = new Neighbours(tests.size());
      for (int shard = 0; shard < plan.shards(); shard++) {
        ShardJob.Result result =
            job.write(shard, 0, routed.getOrDefault((long) shard, List.of()).iterator(), tests);
        shards.add(result.shard());
        truth.addAll(result.neighbours());
      }
      Manifest manifest =
          new Manifest(
              run.id(),
              Instant.now(),
              schema,
              backend,
              indexOptions,
              1,
              plan.store(run::storeMetadata),
              shards,
              0.95,
              List.of(),
              Map.of(),
              null);
      Calibration calibration = new Calibration(store, manifest, tests, truth);
      manifest =
          manifest.withRecallLevels(
              calibration.levels(
                  calibration.groups().stream()
                      .map(group -> calibration.measure(store, group))
                      .toList()));
      run.finish(manifest);
      run.publish();
      return manifest;
    }
  }

  private List<Row> sample(int size) {
    return Arrays.stream(KMeans.sample(rows.size(), size, new SplittableRandom(size)))
        .mapToObj(rows::get)
        .toList();
  }

  private static List<Object> values(Row row, List<Column> columns, IndexSchema schema) {
    return columns.stream()
        .map(column -> row.stored().get(schema.stored().indexOf(column)))
        .toList();
  }
}
