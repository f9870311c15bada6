package dev.atlatl.spark.join;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.Metric;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * Joins each row of a DataFrame with its k nearest rows from an index, or from another DataFrame.
 *
 * <pre>{@code
 * Dataset<Row> matches = NearestJoin.of(queries, "embedding").index("s3://bucket/pages").k(10).run();
 * }</pre>
 *
 * <p>The result has the query's columns, then {@code match_id}, {@code distance}, {@code rank}
 * (from 1) and the payload. An added column whose name is taken gets the prefix {@code match_}.
 */
public final class NearestJoin {
  private final Dataset<?> queries;
  private final JoinOptions options;
  private @Nullable String location;
  private @Nullable String snapshot;
  private @Nullable Candidates candidates;
  private @Nullable Metric metric;
  private @Nullable String tempDir;

  private NearestJoin(Dataset<?> queries, String vector) {
    this.queries = queries;
    options = new JoinOptions(vector);
  }

  /** The column holds arrays of numbers, Spark ML vectors or text. A null has no matches. */
  public static NearestJoin of(Dataset<?> queries, String vectorColumn) {
    return new NearestJoin(queries, vectorColumn);
  }

  /** Searches the index in this folder or {@code s3://} prefix. */
  public NearestJoin index(String location) {
    this.location = location;
    return this;
  }

  /** The default is the snapshot that is current when {@link #run} is called. */
  public NearestJoin snapshot(String id) {
    snapshot = id;
    return this;
  }

  /**
   * Searches these rows. {@link #run} builds an index of them, which is deleted when the result is
   * garbage collected or Spark stops.
   */
  public NearestJoin against(Dataset<?> rows, String idColumn, String vectorColumn) {
    candidates = new Candidates(rows, idColumn, vectorColumn);
    return this;
  }

  /** For {@link #against}, where the default is cosine. An index has its own. */
  public NearestJoin metric(Metric metric) {
    this.metric = metric;
    return this;
  }

  /** For {@link #against} on a cluster: a folder or {@code s3://} prefix that all nodes reach. */
  public NearestJoin tempDir(String location) {
    tempDir = location;
    return this;
  }

  /** The most matches of one query. The default is 10. */
  public NearestJoin k(int count) {
    options.query = options.query.k(count);
    return this;
  }

  /** Leaves out matches that lie farther than this. */
  public NearestJoin maxDistance(double distance) {
    options.query = options.query.maxDistance(distance);
    return this;
  }

  /** Leaves out the match whose id is in this column of the query. It does not count toward k. */
  public NearestJoin excludeSelf(String idColumn) {
    options.self = idColumn;
    return this;
  }

  /** Matches only rows for which this CEL expression over the id and payload columns is true. */
  public NearestJoin filter(String cel) {
    options.query = options.query.filter(cel);
    return this;
  }

  /** For a CEL index: the queries' columns that hold the context, named as the index names it. */
  public NearestJoin contextColumns(String... columns) {
    Arrays.stream(columns).forEach(column -> options.context.put(column, column));
    return this;
  }

  /** For a CEL index: the queries' column for each variable of the context. */
  public NearestJoin contextColumns(Map<String, String> columnOfVariable) {
    options.context.putAll(columnOfVariable);
    return this;
  }

  /** Searches a CEL index across its contexts. */
  public NearestJoin allContexts() {
    options.query = options.query.allContexts();
    return this;
  }

  /** The share of the true nearest rows to find, on average. The default is the build's target. */
  public NearestJoin recall(double share) {
    options.query = options.query.recall(share);
    return this;
  }

  /** Scores every row for every query. */
  public NearestJoin exact() {
    return recall(1);
  }

  /** Searches this many shards for a query, instead of as many as the recall needs. */
  public NearestJoin probes(int count) {
    options.query = options.query.probes(count);
    return this;
  }

  /** The columns that matches carry. The default is an index's payload, and none of a DataFrame. */
  public NearestJoin payload(String... columns) {
    options.query = options.query.payload(columns);
    return this;
  }

  public NearestJoin payload(List<String> columns) {
    return payload(columns.toArray(String[]::new));
  }

  /** Keeps a query without matches as one row with nulls, as a left outer join does. */
  public NearestJoin keepUnmatched() {
    options.keepUnmatched = true;
    return this;
  }

  /** A row on either side whose vector is unusable gets no matches, instead of failing the job. */
  public NearestJoin skipBadRows() {
    options.skipBadRows = true;
    return this;
  }

  /** For S3: the endpoint, region or keys. They never show in a plan. */
  public NearestJoin storageOption(String key, String value) {
    return storageOptions(Map.of(key, value));
  }

  public NearestJoin storageOptions(Map<String, String> more) {
    options.storageOptions.putAll(more);
    return this;
  }

  /** Checks the settings and pins the snapshot. The searches run with the result's actions. */
  public Dataset<Row> run() {
    JoinSettings settings = new JoinSettings(queries.sparkSession());
    Join join = new Join(queries, options, settings);
    if (location != null && candidates == null) {
      PinnedIndex index = PinnedIndex.of(location, snapshot, settings.storage(options));
      Metric own = index.manifest().schema().metric();
      if (metric != null && metric != own) {
        throw new ConfigValidationException(
            "The index's metric is %s, not %s. Leave the metric out, or build another index."
                .formatted(own, metric));
      }
      return join.with(index, options.query);
    } else if (candidates != null && location == null && snapshot == null) {
      return candidates.joinTo(
          join, metric == null ? Metric.COSINE : metric, tempDir, options, settings);
    }
    throw new ConfigValidationException(
        "A nearest join needs either an index, perhaps with a snapshot, or a DataFrame to search."
            + " Give one of the two.");
  }
}
