package dev.atlatl.cli;

import dev.atlatl.Metric;
import dev.atlatl.cli.output.Bytes;
import dev.atlatl.cli.output.Progress;
import dev.atlatl.cli.output.Results;
import dev.atlatl.cli.table.NpyTable;
import dev.atlatl.cli.table.TableFormat;
import dev.atlatl.cli.table.Tables;
import dev.atlatl.snapshot.ShellWords;
import dev.atlatl.spark.build.BuildResult;
import dev.atlatl.spark.build.IndexWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "build",
    description = "Build a snapshot from a table of vectors, and publish it.",
    customSynopsis = "atlatl build INPUT INDEX --id COL --vector COL [OPTIONS]",
    footer = {
      "  atlatl build pages.parquet pages --id id --vector embedding --payload title,lang",
      "  atlatl build vectors.npy s3://bucket/pages --metric l2",
      "  atlatl build pages.lance tenants --id id --vector embedding \\",
      "      --shards 16 --cel 'crc32(tenant_id) %% 16'"
    })
final class BuildCommand extends BaseCommand {
  @Parameters(
      index = "0",
      paramLabel = "INPUT",
      description = "Lance, Parquet, JSON Lines, CSV or .npy, on disk or S3.")
  String input = "";

  @Parameters(index = "1", paramLabel = "INDEX", description = IndexOptions.LOCATION)
  String index = "";

  @Option(
      names = "--id",
      order = 1,
      paramLabel = "COL",
      description = "The column of ids: integers or text. Not needed for .npy.")
  @Nullable String id;

  @Option(
      names = "--vector",
      order = 2,
      paramLabel = "COL",
      description = "The column of vectors. Not needed for .npy.")
  @Nullable String vector;

  @Option(
      names = "--payload",
      order = 3,
      paramLabel = "COL",
      split = ",",
      description = "The columns that hits carry and filters can test.")
  List<String> payload = new ArrayList<>();

  @Option(
      names = "--where",
      order = 4,
      paramLabel = "SQL",
      description = "Index only the rows for which this is true.")
  @Nullable String where;

  @Option(
      names = "--metric",
      order = 5,
      paramLabel = "NAME",
      description = "cosine (default), l2 or dot.")
  @Nullable String metric;

  @Option(
      names = "--dim",
      order = 6,
      paramLabel = "N",
      description = "The length that vectors must have. Default: the commonest.")
  @Nullable Integer dim;

  @Option(
      names = "--backend",
      order = 7,
      paramLabel = "NAME",
      description = "cells (default), lance or sqlite-vec.")
  @Nullable String backend;

  @Option(
      names = "--index-option",
      order = 8,
      paramLabel = "KEY=VALUE",
      description = "An option of the backend. Repeatable.")
  Map<String, String> indexOptions = new LinkedHashMap<>();

  @Option(
      names = "--recall",
      order = 9,
      paramLabel = "R",
      description = "What a search reaches unless it asks otherwise. Default: 0.95.")
  @Nullable Double recall;

  @Option(
      names = "--max-bad-rows",
      order = 10,
      paramLabel = "N|P%",
      description = "Skip so many rows with a null id or a bad vector. Default: 0.")
  String maxBadRows = "0";

  @Option(
      names = "--seed",
      order = 30,
      paramLabel = "N",
      description = "For sampling and training.")
  @Nullable Long seed;

  @Option(
      names = "--sample-size",
      order = 31,
      paramLabel = "N",
      description = "About how many rows train the router.")
  @Nullable Integer sampleSize;

  @Option(
      names = "--batch-size",
      order = 32,
      paramLabel = "N",
      description = "The most rows in one write to a shard. Default: 10000.")
  @Nullable Integer batchSize;

  @Option(
      names = "--max-writes-per-second",
      order = 33,
      paramLabel = "N",
      description = "The most batches that each task writes in a second.")
  @Nullable Double maxWritesPerSecond;

  @Option(
      names = "--no-verify-routing",
      order = 34,
      description = "Do not route a sample of rows again as a check.")
  boolean noVerifyRouting;

  @Option(
      names = "--label",
      order = 35,
      paramLabel = "KEY=VALUE",
      description = "A note that the snapshot keeps. Repeatable.")
  Map<String, String> labels = new LinkedHashMap<>();

  @Option(
      names = "--no-publish",
      order = 36,
      description = "Finish the snapshot, but leave the current one in place.")
  boolean noPublish;

  @Option(
      names = "--force",
      order = 37,
      description = "Allow another dimension, metric or id type, or under half the rows.")
  boolean force;

  @Mixin ShardingOptions sharding = new ShardingOptions();
  @Mixin SparkOptions spark = new SparkOptions();

  @Override
  void run() throws IOException {
    long started = System.nanoTime();
    IndexWriter writer = writer();
    BuildResult result;
    try (Progress progress = progress()) {
      progress.step("Starting Spark");
      Tables tables = new Tables(spark.start(storage()), storage(), progress::note);
      progress.step("Opening the input");
      Dataset<Row> rows = tables.read(input, id == null ? Set.of() : Set.of(id));
      if ((id == null || vector == null) && tables.format(input) != TableFormat.NPY) {
        throw wrongCall("Give --id and --vector. The columns are " + List.of(rows.columns()) + ".");
      }
      result =
          writer
              .id(Objects.requireNonNullElse(id, NpyTable.ID))
              .vector(Objects.requireNonNullElse(vector, NpyTable.VECTOR))
              .progress(progress::update)
              .write(where == null ? rows : rows.where(where));
      progress.finish();
    }
    report(result, (System.nanoTime() - started) / 1e9);
  }

  /** Made first, so that a wrong option fails before Spark starts. */
  private IndexWriter writer() throws IOException {
    IndexWriter writer =
        IndexWriter.to(index)
            .payload(payload.stream().map(String::strip).filter(name -> !name.isEmpty()).toList())
            .sharding(sharding.sharding(storage()))
            .indexOptions(indexOptions)
            .verifyRouting(!noVerifyRouting)
            .labels(labels)
            .storageOptions(storage().toMap())
            .publish(!noPublish)
            .force(force);
    Optional.ofNullable(metric).map(Metric::named).ifPresent(writer::metric);
    Optional.ofNullable(dim).ifPresent(writer::dim);
    Optional.ofNullable(backend).ifPresent(writer::backend);
    Optional.ofNullable(recall).ifPresent(writer::recall);
    Optional.ofNullable(seed).ifPresent(writer::seed);
    Optional.ofNullable(sampleSize).ifPresent(writer::sampleSize);
    Optional.ofNullable(batchSize).ifPresent(writer::batchSize);
    Optional.ofNullable(maxWritesPerSecond).ifPresent(writer::maxWritesPerSecond);
    try {
      return maxBadRows.endsWith("%")
          ? writer.maxBadFraction(Double.parseDouble(maxBadRows.replaceFirst("%$", "")) / 100)
          : writer.maxBadRows(Long.parseLong(maxBadRows));
    } catch (NumberFormatException e) {
      throw wrongCall(
          "--max-bad-rows is '" + maxBadRows + "'. Give a count or a share: 10 or 0.5%.");
    }
  }

  private void report(BuildResult result, double seconds) {
    if (result.skippedRows() > 0) {
      err().println("Skipped " + result.skippedRows() + " bad row(s), such as:");
      result.skippedExamples().forEach(example -> err().println("  " + example));
    }
    if (!result.published()) {
      err()
          .println(
              "To make it current: atlatl publish "
                  + ShellWords.quote(index)
                  + " "
                  + result.snapshot());
    }
    Map<String, @Nullable Object> summary = Results.snapshot(result.manifest());
    summary.put("published", result.published());
    summary.put("manifest", result.manifestLocation());
    summary.put("skipped_rows", result.skippedRows());
    summary.put("shuffle_bytes", new Bytes(result.shuffleBytes()));
    summary.put("seconds", Math.round(seconds * 10) / 10.0);
    output().object(summary);
  }
}
