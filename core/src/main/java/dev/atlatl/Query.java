package dev.atlatl;

import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What to search for. Immutable: each setting returns a new query. */
public final class Query implements Serializable {
  private static final long serialVersionUID = 1;

  private float @Nullable [] vector;
  private @Nullable Object like;
  private int k = 10;
  private double recall;
  private float maxDistance = Float.POSITIVE_INFINITY;
  private @Nullable String filter;
  private Map<String, @Nullable Object> context = Map.of();
  private boolean allContexts;
  private int probes;
  private int @Nullable [] shards;
  private @Nullable List<String> payload;

  private Query() {}

  /** The rows nearest to a vector. */
  public static Query nearest(float[] vector) {
    return new Query().vector(vector);
  }

  /** The rows nearest to the row with this id, which is not left out. */
  public static Query like(Object id) {
    return new Query().with(query -> query.like = id);
  }

  /** The same search, for another vector. The array is not copied. */
  public Query vector(float[] other) {
    return with(
        query -> {
          query.vector = other;
          query.like = null;
        });
  }

  /** How many hits to return, at most. The default is 10. */
  public Query k(int count) {
    require(count >= 1, "k is " + count + ". Ask for at least 1 hit.");
    return with(query -> query.k = count);
  }

  /** The share of the true nearest rows to find, on average. The default is the build's target. */
  public Query recall(double share) {
    require(
        share > 0 && share <= 1,
        "The recall is " + share + ". Give a number above 0 and at most 1, such as 0.95.");
    return with(query -> query.recall = share);
  }

  /** Scores every row. */
  public Query exact() {
    return recall(1);
  }

  /** Leaves out rows that lie farther than this. */
  public Query maxDistance(double distance) {
    require(!Double.isNaN(distance), "The distance cut-off is NaN. Give a number.");
    return with(query -> query.maxDistance = (float) distance);
  }

  /** Sees only rows for which this CEL expression over the id and payload columns is true. */
  public Query filter(String cel) {
    return with(query -> query.filter = cel);
  }

  /** Gives one value of a CEL index's context. */
  public Query context(String column, @Nullable Object value) {
    Map<String, @Nullable Object> more = new LinkedHashMap<>(context);
    more.put(column, value);
    return with(query -> query.context = more);
  }

  /** Gives the whole context of a CEL index. */
  public Query context(Map<String, ?> values) {
    return with(query -> query.context = new LinkedHashMap<>(values));
  }

  /** Searches a CEL index across its contexts. */
  public Query allContexts() {
    return with(query -> query.allContexts = true);
  }

  /** Searches this many shards, the likeliest first, instead of as many as the recall needs. */
  public Query probes(int count) {
    require(count >= 1, "The number of probes is " + count + ". Probe at least 1 shard.");
    return with(query -> query.probes = count);
  }

  /** Searches only these shards. */
  public Query shards(int... numbers) {
    require(numbers.length > 0, "The list of shards is empty. Name at least one.");
    return with(query -> query.shards = numbers.clone());
  }

  /** Returns only these payload columns, instead of all. */
  public Query payload(String... columns) {
    return with(query -> query.payload = List.of(columns));
  }

  /** Null if the query is {@link #like} a row. */
  public float @Nullable [] getVector() {
    return vector;
  }

  public @Nullable Object getLike() {
    return like;
  }

  public int getK() {
    return k;
  }

  /** 0 for the index's own target. */
  public double getRecall() {
    return recall;
  }

  public float getMaxDistance() {
    return maxDistance;
  }

  public @Nullable String getFilter() {
    return filter;
  }

  public Map<String, @Nullable Object> getContext() {
    return context;
  }

  public boolean isAllContexts() {
    return allContexts;
  }

  /** 0 for as many as the recall needs. */
  public int getProbes() {
    return probes;
  }

  public int @Nullable [] getShards() {
    return shards;
  }

  public @Nullable List<String> getPayload() {
    return payload;
  }

  private Query with(Consumer<Query> change) {
    Query copy = new Query();
    copy.vector = vector;
    copy.like = like;
    copy.k = k;
    copy.recall = recall;
    copy.maxDistance = maxDistance;
    copy.filter = filter;
    copy.context = context;
    copy.allContexts = allContexts;
    copy.probes = probes;
    copy.shards = shards;
    copy.payload = payload;
    change.accept(copy);
    return copy;
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new InvalidQueryException(problem);
    }
  }
}
