package dev.atlatl.cli;

import dev.atlatl.AtlatlException;
import dev.atlatl.Hit;
import dev.atlatl.IndexReader;
import dev.atlatl.Query;
import dev.atlatl.cli.output.Json;
import dev.atlatl.cli.output.Progress;
import dev.atlatl.cli.table.Tables;
import dev.atlatl.snapshot.ShellWords;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = "Make some data, build an index, search it, and keep HTML out of a shuffle.",
    footer = {"  atlatl demo", "  atlatl demo --dir playground"})
final class DemoCommand extends BaseCommand {
  private static final int QUERIES = 500;

  @Option(
      names = "--dir",
      order = 1,
      paramLabel = "DIR",
      description = "Where its files go. Default: a new temporary folder.")
  @Nullable Path dir;

  @Mixin SparkOptions spark = new SparkOptions();

  @Override
  void run() throws IOException {
    Path folder =
        dir == null ? Files.createTempDirectory("atlatl-demo-") : Files.createDirectories(dir);
    String pages = folder.resolve("demo-pages.parquet").toString();
    String index = folder.resolve("demo-index").toString();

    heading("1. Make %,d pages with embeddings of %d dimensions", DemoPages.ROWS, DemoPages.DIM);
    SparkSession session = writePages(pages);

    heading("2. Build an index with Spark, and publish it");
    show(
        "build",
        pages,
        index,
        "--id",
        "id",
        "--vector",
        "embedding",
        "--payload",
        "title,lang,year",
        "--shards",
        "4");

    heading("3. Search it, without Spark");
    show("search", index, "--like", "17", "-k", "5");
    show("search", index, "--like", "17", "-k", "5", "--filter", "lang == 'de' && year >= 2024");

    heading("4. Compare %d searches with exact scans", QUERIES);
    Map<String, @Nullable Object> summary = Json.object("index", index);
    summary.putAll(compareWithExact(index));

    heading("5. Keep HTML out of a shuffle");
    SparkSession.setActiveSession(session); // the build had a session of its own
    summary.put("late_fetch", LateFetchDemo.run(session, folder, this::say));

    heading("Next");
    say("atlatl serve " + ShellWords.quote(index));
    say("curl localhost:8080/search -d '{\"like\": 17, \"k\": 3}'");
    say("atlatl build --help");
    if (!output().isTable()) {
      output().object(summary);
    }
  }

  private SparkSession writePages(String path) throws IOException {
    try (Progress progress = progress()) {
      progress.step("Starting Spark");
      SparkSession session = spark.start(storage());
      progress.step("Writing Parquet");
      new Tables(session, storage(), progress::note)
          .write(DemoPages.of(session), path, SaveMode.Overwrite);
      progress.finish();
      return session;
    }
  }

  private Map<String, @Nullable Object> compareWithExact(String index) {
    try (IndexReader reader = IndexReader.open(index)) {
      List<Query> queries =
          LongStream.range(0, QUERIES)
              .mapToObj(id -> Query.nearest(DemoPages.embedding(DemoPages.ROWS + id)).payload())
              .toList();
      List<List<Hit>> exact = reader.search(queries.stream().map(Query::exact).toList());
      List<List<Hit>> found = reader.search(queries);
      double shared = 0;
      for (int i = 0; i < QUERIES; i++) {
        List<Object> truth = exact.get(i).stream().map(Hit::id).toList();
        shared += found.get(i).stream().map(Hit::id).filter(truth::contains).count() / 10.0;
      }
      double recall = shared / QUERIES;
      long rate = queriesPerSecond(reader, queries);
      say(
          String.format(
              Locale.ROOT,
              "They found %.1f%% of the true 10 nearest, at %,d queries a second on one thread.",
              100 * recall,
              rate));
      say("Kernel: " + IndexReader.kernels());
      return Json.object("recall", recall, "queries_per_second", rate);
    }
  }

  /** The last pass of a second and a half, by when the JIT has compiled the search. */
  private static long queriesPerSecond(IndexReader reader, List<Query> queries) {
    long end = System.nanoTime() + 1_500_000_000L;
    while (true) {
      long started = System.nanoTime();
      queries.forEach(reader::search);
      long now = System.nanoTime();
      if (now > end) {
        return queries.size() * 1_000_000_000L / (now - started);
      }
    }
  }

  /** Prints a command and runs it. */
  private void show(String... args) {
    say("$ atlatl " + Stream.of(args).map(ShellWords::quote).collect(Collectors.joining(" ")));
    StringWriter printed = new StringWriter();
    if (Main.run(new PrintWriter(printed), err(), args) != 0) {
      throw new AtlatlException("The demo stopped at this command.");
    }
    say(printed.toString());
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private void heading(String format, Object... values) {
    say("\n== " + String.format(Locale.ROOT, format, values));
  }

  /** With JSON on stdout, the story goes to stderr. */
  private void say(String text) {
    if (output().isTable()) {
      output().line(text);
      output().flush();
    } else {
      err().println(text);
    }
  }
}
