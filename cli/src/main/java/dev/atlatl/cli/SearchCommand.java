package dev.atlatl.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.atlatl.Hit;
import dev.atlatl.IndexReader;
import dev.atlatl.Query;
import dev.atlatl.cli.output.Results;
import dev.atlatl.cli.query.Answers;
import dev.atlatl.cli.query.QueryFile;
import dev.atlatl.cli.query.QueryJson;
import dev.atlatl.schema.IndexSchema;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "search",
    description = "Find the rows nearest to a vector, without Spark.",
    customSynopsis = "atlatl search INDEX (--vector VECTOR | --like ID | --queries FILE) [OPTIONS]",
    footer = {
      "  atlatl search pages --vector '[0.1, 0.2, 0.3]' -k 5",
      "  atlatl search pages --like 17 --filter \"lang == 'en' && year >= 2020\"",
      "  atlatl search pages --like 17 --context tenant_id=acme",
      "  atlatl search s3://bucket/pages --queries queries.npy --format jsonl"
    })
final class SearchCommand extends BaseCommand {
  @Mixin IndexOptions index = new IndexOptions();

  @Option(
      names = "--vector",
      order = 1,
      paramLabel = "VECTOR",
      description = "Such as '[0.1, 0.2]'.")
  @Nullable String vector;

  @Option(names = "--like", order = 2, paramLabel = "ID", description = "Use this row's vector.")
  @Nullable String like;

  @Option(
      names = "--queries",
      order = 3,
      paramLabel = "FILE",
      description = "Many vectors: a .npy file, or JSON Lines (- for standard input).")
  @Nullable String queries;

  @Option(names = "-k", order = 4, paramLabel = "N", description = "How many hits. Default: 10.")
  int k = 10;

  @Option(
      names = "--recall",
      order = 5,
      paramLabel = "R",
      description = "The share of the true nearest rows to find. Default: the build's target.")
  @Nullable Double recall;

  @Option(names = "--exact", order = 6, description = "Score every row.")
  boolean exact;

  @Option(
      names = "--filter",
      order = 7,
      paramLabel = "CEL",
      description = "Only rows for which this is true, over the id and payload columns.")
  @Nullable String filter;

  @Option(
      names = "--max-distance",
      order = 8,
      paramLabel = "D",
      description = "Leave out rows that lie farther.")
  double maxDistance = Double.POSITIVE_INFINITY;

  @Option(
      names = "--payload",
      order = 9,
      paramLabel = "COL",
      split = ",",
      description = "The payload columns to print. Default: all.")
  @Nullable List<String> payload;

  @Option(
      names = "--context",
      order = 10,
      paramLabel = "KEY=VALUE",
      description = "On a CEL index, the value of each of its columns. Repeatable.")
  Map<String, String> context = new LinkedHashMap<>();

  @Option(
      names = "--all-contexts",
      order = 11,
      description = "Search across a CEL index's contexts.")
  boolean allContexts;

  @Option(
      names = "--probes",
      order = 12,
      paramLabel = "N",
      description = "Search this many shards. Default: as many as the recall needs.")
  @Nullable Integer probes;

  @Option(
      names = "--shard",
      order = 13,
      paramLabel = "N",
      split = ",",
      description = "Search only these shards.")
  int[] shards = {};

  @Override
  void run() throws IOException {
    Query settings = settings();
    try (IndexReader reader = index.open(storage())) {
      IndexSchema schema = reader.manifest().schema();
      if (queries == null) {
        print(reader.search(vector == null ? settings : parse(vector, settings, schema)));
      } else {
        try (InputStream in = InputFiles.open(queries, storage())) {
          print(new Answers(reader, new QueryFile(queries, settings, schema).read(in)));
        }
      }
    }
  }

  private Query settings() {
    if (Stream.of(vector, like, queries).filter(Objects::nonNull).count() != 1) {
      throw wrongCall("Give exactly one of --vector, --like and --queries.");
    }
    if (exact && recall != null) {
      throw wrongCall("Give --recall or --exact, not both.");
    }
    Query query = like == null ? Query.nearest(new float[0]) : Query.like(like);
    query = query.k(k).maxDistance(maxDistance).context(context);
    query = exact ? query.exact() : recall == null ? query : query.recall(recall);
    query = filter == null ? query : query.filter(filter);
    query = allContexts ? query.allContexts() : query;
    query = probes == null ? query : query.probes(probes);
    query = shards.length == 0 ? query : query.shards(shards);
    return payload == null
        ? query
        : query.payload(payload.stream().filter(name -> !name.isEmpty()).toArray(String[]::new));
  }

  /** Also as people paste it: without brackets, or with NumPy's spaces. */
  private static Query parse(String vector, Query settings, IndexSchema schema) {
    String numbers = vector.strip().replaceAll("^\\[|]$", "").strip();
    String json = "[" + (numbers.contains(",") ? numbers : numbers.replaceAll("\\s+", ",")) + "]";
    return QueryJson.row(json.getBytes(UTF_8), settings, schema);
  }

  private void print(List<Hit> hits) {
    if (output().isTable()) {
      output().rows(tableRows(Map.of(), hits));
    } else {
      output().object(Results.hits(hits));
    }
  }

  private void print(Answers answers) {
    Function<List<Hit>, List<Map<String, ?>>> rowsOf =
        output().isTable()
            ? hits -> tableRows(Map.of("query", answers.number()), hits)
            : hits -> List.of(Results.hits(hits));
    Iterable<Map<String, ?>> rows =
        () ->
            StreamSupport.stream(Spliterators.spliteratorUnknownSize(answers, 0), false)
                .flatMap(hits -> rowsOf.apply(hits).stream())
                .iterator();
    output().rows(rows);
  }

  private static List<Map<String, ?>> tableRows(Map<String, ?> firstCells, List<Hit> hits) {
    List<Map<String, ?>> rows = new ArrayList<>();
    for (Hit hit : hits) {
      Map<String, @Nullable Object> row = new LinkedHashMap<>(firstCells);
      row.put("rank", rows.size() + 1);
      row.put("id", hit.id());
      row.put("distance", rounded(hit.distance()));
      hit.payload()
          .forEach(
              (name, value) -> row.put(row.containsKey(name) ? "payload." + name : name, value));
      rows.add(row);
    }
    return rows;
  }

  private static Object rounded(float distance) {
    return Float.isFinite(distance)
        ? BigDecimal.valueOf(distance).setScale(4, RoundingMode.HALF_EVEN)
        : distance;
  }
}
