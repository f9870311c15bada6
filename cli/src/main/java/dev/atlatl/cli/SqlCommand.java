package dev.atlatl.cli;

import static org.apache.spark.sql.catalyst.util.QuotingUtils.quoteIdentifier;

import dev.atlatl.cli.output.Bytes;
import dev.atlatl.cli.output.Json;
import dev.atlatl.cli.output.Progress;
import dev.atlatl.cli.table.SparkValues;
import dev.atlatl.cli.table.Tables;
import dev.atlatl.spark.advisor.Advisor;
import dev.atlatl.spark.advisor.Recording;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Spliterators;
import java.util.stream.StreamSupport;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    description = "Run a Spark SQL query on Lance, Parquet, JSON Lines or CSV tables.",
    footer = {
      "  atlatl sql 'SELECT * FROM p' --table p=pages.parquet --out pages.lance",
      "  atlatl sql 'SELECT * FROM p ORDER BY score LIMIT 10' --table p=pages.lance",
      "  atlatl sql 'SELECT * FROM p JOIN l USING (id)' --table p=pages.lance \\",
      "      --table l=labels.csv --out labelled.lance --report shuffles.html"
    })
final class SqlCommand extends BaseCommand {
  enum Mode {
    ERROR(SaveMode.ErrorIfExists),
    APPEND(SaveMode.Append),
    OVERWRITE(SaveMode.Overwrite);

    final SaveMode saveMode;

    Mode(SaveMode saveMode) {
      this.saveMode = saveMode;
    }
  }

  @Parameters(paramLabel = "QUERY", description = "The query, in Spark SQL.")
  String query = "";

  @Option(
      names = "--table",
      order = 1,
      paramLabel = "NAME=PATH",
      description = "A table that the query can name. Repeatable.")
  List<String> tables = new ArrayList<>();

  @Option(
      names = "--out",
      order = 2,
      paramLabel = "PATH",
      description = "Write the rows to this .lance, .parquet, .jsonl or .csv table.")
  @Nullable String out;

  @Option(
      names = "--mode",
      order = 3,
      paramLabel = "MODE",
      description = "If --out exists: error (default), append or overwrite.")
  @Nullable Mode mode;

  @Mixin ReportOption report = new ReportOption();
  @Mixin SparkOptions spark = new SparkOptions();

  @Override
  void run() throws IOException {
    Map<String, String> paths = tablePaths();
    if (mode != null && out == null) {
      throw wrongCall("--mode needs --out.");
    }
    report.check();
    try (Progress progress = progress()) {
      progress.step("Starting Spark");
      SparkSession session = spark.start(storage());
      Tables files = new Tables(session, storage(), progress::note);
      for (Map.Entry<String, String> table : paths.entrySet()) {
        progress.step("Opening " + table.getKey());
        files.read(table.getValue()).createOrReplaceTempView(quoteIdentifier(table.getKey()));
      }
      progress.step("Running the query");
      try (Recording recording = report.isWanted() ? Advisor.record(session) : null) {
        if (out == null) {
          print(session.sql(query), progress);
        } else {
          write(session, files, out, progress);
        }
        if (recording != null) {
          report.write(recording.advice(), err());
        }
      }
    }
  }

  private Map<String, String> tablePaths() {
    Map<String, String> paths = new LinkedHashMap<>();
    for (String table : tables) {
      String[] parts = table.split("=", 2);
      if (parts.length < 2 || !parts[0].matches("[^`/]+") || parts[1].isBlank()) {
        throw wrongCall("--table takes NAME=PATH, such as pages=pages.lance.");
      }
      if (paths.keySet().stream().anyMatch(parts[0]::equalsIgnoreCase)) {
        throw wrongCall("Two tables are named " + parts[0] + ".");
      }
      paths.put(parts[0], parts[1]);
    }
    return paths;
  }

  /** One partition at a time, so that the result need not fit in memory. */
  private void print(Dataset<Row> result, Progress progress) {
    Iterator<Row> rows = result.toLocalIterator();
    var unused = rows.hasNext(); // Runs the shuffles while the progress still shows.
    progress.finish();
    Iterable<Map<String, @Nullable Object>> printable =
        () ->
            StreamSupport.stream(Spliterators.spliteratorUnknownSize(rows, 0), false)
                .map(SparkValues::of)
                .iterator();
    output().rows(printable);
  }

  private void write(SparkSession session, Tables files, String path, Progress progress)
      throws IOException {
    SaveMode saveMode = (mode == null ? Mode.ERROR : mode).saveMode;
    Measured measured =
        Measured.run(session, () -> files.write(session.sql(query), path, saveMode));
    progress.finish();
    output()
        .object(
            Json.object(
                "rows", measured.rowsWritten(),
                "seconds", measured.seconds(),
                "shuffle_bytes", new Bytes(measured.shuffleBytes())));
  }
}
