package dev.atlatl.spark.build;

import dev.atlatl.AtlatlException;
import dev.atlatl.build.ShardJob;
import dev.atlatl.build.TestQuery;
import dev.atlatl.routing.Router;
import dev.atlatl.routing.RoutingPlan;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.shard.Backend;
import dev.atlatl.shard.ShardSpec;
import dev.atlatl.snapshot.BuildRun;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.ShardFiles;
import dev.atlatl.snapshot.SnapshotStore;
import dev.atlatl.spark.source.LanceSource;
import dev.atlatl.storage.StorageOptions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.jspecify.annotations.Nullable;

/** One build, step by step: check, train, write, measure, publish. */
final class Build {
  private final BuildOptions options;
  private final SparkContext spark;
  private final SnapshotStore store;
  private final BuildRun run;
  private final Steps steps;
  private final StableInput input;
  private final Sizing sizing;

  private Build(
      BuildOptions options, SnapshotStore store, BuildRun run, Steps steps, StableInput input) {
    this.options = options;
    this.spark = input.rows().sparkSession().sparkContext();
    this.store = store;
    this.run = run;
    this.steps = steps;
    this.input = input;
    sizing = new Sizing(options.sharding.shards(), options.sampleSize, spark.defaultParallelism());
  }

  static BuildResult run(String location, BuildOptions options, Dataset<?> rows) {
    InputColumns columns = InputColumns.resolve(rows, options);
    IndexSchema schema = columns.reader().schema();
    // Once before the rows are read, to fail early, and again when their dimension is known.
    Backend.named(options.backend).check(specOf(schema, options));
    RoutingPlan byKeys = RoutingPlan.byKeys(options.sharding, schema).orElse(null);
    try (SnapshotStore store =
            SnapshotStore.open(location, StorageOptions.of(options.storageOptions));
        BuildRun run = BuildRun.begin(store, options.force);
        Steps steps = new Steps(rows.sparkSession().sparkContext(), options.progress);
        StableInput input = new StableInput(columns.rows())) {
      return new Build(options, store, run, steps, input)
          .build(columns.reader(), byKeys, sourceOf(rows));
    } catch (Exception e) {
      // Spark wraps what a task throws, and callers tell our exceptions apart by their class.
      AtlatlException ours = ExceptionUtils.throwableOfType(e, AtlatlException.class);
      if (ours != null) {
        throw ours;
      }
      throw e;
    }
  }

  private BuildResult build(
      RowReader given, @Nullable RoutingPlan byKeys, Manifest.@Nullable Source source) {
    CheckedInput checked =
        steps.run(
            "Checking and sampling rows",
            () -> CheckedInput.of(input, given, sizing, byKeys, options));
    Survey survey = checked.survey();
    IndexSchema schema = checked.reader().schema();
    ShardSpec spec = specOf(schema, options);
    Backend.named(options.backend).check(spec);
    run.checkSchema(schema);
    run.checkRows(survey.validRows);

    RoutingPlan plan =
        byKeys != null
            ? byKeys
            : steps.run(
                "Training the router", () -> RouterTraining.run(input, checked, sizing, options));
    List<TestQuery> queries = checked.testQueries();
    ShardJob job =
        new ShardJob(
            run.output(), options.backend, spec, options.batchSize, options.maxWritesPerSecond);
    WrittenShards written =
        steps.run(
            "Writing shards",
            () ->
                WrittenShards.write(
                    ShardShuffle.of(input.rows(), checked.reader(), plan),
                    plan.shards(),
                    survey.validRows,
                    job,
                    queries));
    written.checkCoverage(survey, plan.shards());

    Manifest unmeasured =
        new Manifest(
            run.id(),
            Instant.now().truncatedTo(ChronoUnit.MILLIS),
            schema,
            options.backend,
            spec.options(),
            options.seed,
            plan.store(run::storeMetadata),
            written.shards(),
            options.recall,
            List.of(),
            Map.copyOf(options.labels),
            source);
    if (options.verifyRouting) {
      try (ShardFiles files = new ShardFiles(store, unmeasured)) {
        Router stored = Router.load(unmeasured.routing(), files::read, schema, plan.shards());
        written.witnesses().forEach(witness -> witness.check(stored, checked.reader()::name));
      }
    }
    Manifest manifest =
        steps.run(
            "Measuring recall",
            () ->
                RecallMeasurement.run(
                    spark, store, run.output(), unmeasured, queries, written.neighbours()));
    boolean published =
        steps.run(options.publish ? "Publishing" : "Writing the manifest", () -> finish(manifest));
    return new BuildResult(
        manifest,
        store.manifestLocation(run.id()),
        published,
        survey.badRows,
        List.copyOf(survey.badExamples),
        written.shuffleBytes(),
        steps.timings());
  }

  private boolean finish(Manifest manifest) {
    run.finish(manifest);
    if (options.publish) {
      run.publish();
    }
    return options.publish;
  }

  private static Manifest.@Nullable Source sourceOf(Dataset<?> rows) {
    return LanceSource.versionOf(rows)
        .map(table -> new Manifest.Source(table.location().uri(), table.number()))
        .orElse(null);
  }

  private static ShardSpec specOf(IndexSchema schema, BuildOptions options) {
    return new ShardSpec(schema, Map.copyOf(options.indexOptions), options.seed);
  }
}
