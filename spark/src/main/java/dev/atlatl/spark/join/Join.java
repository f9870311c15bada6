package dev.atlatl.spark.join;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.collect_list;
import static org.apache.spark.sql.functions.first;
import static org.apache.spark.sql.functions.inline;
import static org.apache.spark.sql.functions.inline_outer;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.monotonically_increasing_id;
import static org.apache.spark.sql.functions.when;
import static org.apache.spark.sql.functions.xxhash64;

import dev.atlatl.Query;
import dev.atlatl.snapshot.Shard;
import dev.atlatl.spark.catalyst.Catalyst;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** Plans a join: each task searches the whole index or, if that is too large, a part of it. */
final class Join {
  private static final String TAKEN_PREFIX = "match_";

  private final Dataset<?> queries;
  private final JoinOptions options;
  private final JoinSettings settings;
  private final QueryColumns columns;
  private final List<Attribute> own;

  Join(Dataset<?> queries, JoinOptions options, JoinSettings settings) {
    this.queries = queries;
    this.options = options;
    this.settings = settings;
    columns = new QueryColumns(queries, options);
    own = Catalyst.list(queries.queryExecution().analyzed().output());
  }

  Dataset<Row> with(PinnedIndex index, Query query) {
    QueryColumns.Bound bound = columns.bind(index, query);
    List<Shard> shards = index.manifest().shards();
    long room = settings.maxIndexBytes();
    if (index.manifest().bytes() > room && !queries.isStreaming()) {
      ShardGroups groups =
          new ShardGroups(
              shards,
              room / settings.tasksPerExecutor(),
              2 * queries.sparkSession().sparkContext().defaultParallelism());
      if (groups.groups() > 1) {
        return byShard(index, bound, groups);
      }
    }
    Search search =
        new Search(index, settings.keepOpen(), bound.reader(), bound.types(), bound.matches());
    return queries.select(col("*"), rowsOf(search.of(bound.columns()), bound.matches()));
  }

  /** For when there is nothing to search. */
  Dataset<Row> withNothing(Matches matches) {
    return queries.select(
        col("*"), rowsOf(lit(null).cast(DataTypes.createArrayType(matches.type())), matches));
  }

  /**
   * A copy of the query goes to each group of shards, and a second shuffle brings their matches
   * together. One copy carries the query's other columns, so that the queries are computed once.
   */
  private Dataset<Row> byShard(PinnedIndex index, QueryColumns.Bound bound, ShardGroups groups) {
    List<Column> inputs = numbered("input", bound.columns().size());
    List<Column> carried = numbered("column", own.size());
    Route route =
        new Route(
            index,
            settings.keepOpen(),
            bound.reader(),
            plus(bound.types(), DataTypes.LongType),
            groups);
    DataType shards = DataTypes.createArrayType(DataTypes.IntegerType, false);
    Search search =
        new Search(
            index,
            Duration.ZERO,
            bound.reader(),
            plus(bound.types(), DataTypes.IntegerType, shards),
            bound.matches());
    Merge merge = new Merge(bound.matches(), search.resultType(), options.query.getK());

    List<Column> prepared = renamed("input", bound.columns());
    prepared.addAll(renamed("column", own.stream().map(ExpressionUtils::column).toList()));
    prepared.add(monotonically_increasing_id().as("query"));
    List<Column> travelling =
        renamed("column", carried.stream().map(column -> when(col("leads"), column)).toList());
    travelling.addAll(inputs);
    Stream.of("query", "task", "visits", "group", "shards").forEach(n -> travelling.add(col(n)));
    // With the checksum, a retry that numbers the queries anew cannot mix two queries' matches.
    Column checksum = xxhash64(array(inputs)).as("checksum");
    Column partial = search.of(plus(inputs, col("group"), col("shards"))).as("partial");
    List<Column> firsts =
        renamed("column", carried.stream().map(column -> first(column, true)).toList());
    List<Column> restored =
        IntStream.range(0, own.size()).mapToObj(i -> as(carried.get(i), own.get(i))).toList();
    Column merged = merge.of(List.of(col("partials"), col("visits")));

    return queries
        .select(array(prepared))
        .select(col("*"), inline(route.of(plus(inputs, col("query")))))
        .select(array(travelling))
        .repartition(groups.tasks(), col("task"))
        .select(array(plus(carried, col("query"), col("visits"), checksum, partial)))
        .groupBy("query", "checksum", "visits")
        .agg(collect_list("partial").as("partials"), array(firsts))
        .select(array(plus(restored, rowsOf(merged, bound.matches()))));
  }

  private Column rowsOf(Column array, Matches matches) {
    return (options.keepUnmatched ? inline_outer(array) : inline(array))
        .as(freeNames(matches.type().fieldNames()));
  }

  /** A name that is free stays, even if an earlier column would get it by its prefix. */
  private String[] freeNames(String[] wanted) {
    Set<String> taken = new HashSet<>();
    own.forEach(column -> taken.add(settings.folded(column.name())));
    String[] names = wanted.clone();
    int[] clashing =
        IntStream.range(0, names.length)
            .filter(i -> !taken.add(settings.folded(names[i])))
            .toArray();
    for (int i : clashing) {
      while (!taken.add(settings.folded(names[i]))) {
        names[i] = TAKEN_PREFIX + names[i];
      }
    }
    return names;
  }

  private static Column as(Column value, Attribute column) {
    return ExpressionUtils.column(Catalyst.alias(ExpressionUtils.expression(value), column));
  }

  private static Column[] array(List<Column> columns) {
    return columns.toArray(Column[]::new);
  }

  private static List<Column> numbered(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> col(prefix + i)).toList();
  }

  private static List<Column> renamed(String prefix, List<Column> columns) {
    List<Column> renamed = new ArrayList<>();
    columns.forEach(column -> renamed.add(column.as(prefix + renamed.size())));
    return renamed;
  }

  @SafeVarargs
  @SuppressWarnings("varargs")
  private static <T> List<T> plus(List<T> items, T... more) {
    return Stream.concat(items.stream(), Arrays.stream(more)).toList();
  }
}
