package dev.atlatl.table;

import dev.atlatl.Entry;
import dev.atlatl.Hit;
import dev.atlatl.Metric;
import dev.atlatl.filter.RowSet;
import dev.atlatl.filter.ShardFilter;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.shard.Request;
import dev.atlatl.shard.Scope;
import dev.atlatl.shard.ShardSearcher;
import dev.atlatl.snapshot.Effort;
import dev.atlatl.snapshot.Shard;
import dev.atlatl.table.Ranking.Found;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Searches a table. It asks the engine for ever more of the nearest rows until enough of them pass
 * the filter, and scans the rows that pass as soon as that is less work.
 */
public final class TableSearcher implements ShardSearcher {
  private static final int WIDENING = 4;

  private final ShardTable table;
  private final Metric metric;
  private final TableRows rows;
  private final ShardFilter filters;

  /** Takes over the table. */
  public TableSearcher(ShardTable table, IndexSchema schema, Shard shard) {
    this.table = table;
    this.metric = schema.metric();
    this.rows = new TableRows(table, schema, shard);
    this.filters = new ShardFilter(schema, rows.count(), rows);
  }

  @Override
  public List<Hit> search(Request request) {
    int[] payload = payloadOf(request.scope());
    List<Found> found = rank(request, payload, matching(request.scope())).byRow();
    boolean lackPayloads =
        payload.length > 0 && !found.isEmpty() && found.get(0).hit().payload().isEmpty();
    return (lackPayloads ? withPayloads(found, payload) : found.stream().map(Found::hit))
        .sorted(Hit.NEAREST_FIRST)
        .toList();
  }

  @Override
  public List<Entry> find(Object id, Scope scope) {
    List<Entry> found = new ArrayList<>();
    rows.scan(
        among(rows.mayHave(id), matching(scope)),
        payloadOf(scope),
        (row, itsId, vector, payload) -> {
          if (itsId.equals(id)) {
            found.add(new Entry(id, vector, payload));
          }
        });
    return found;
  }

  @Override
  public void close() throws IOException {
    table.close();
  }

  private Ranking rank(Request request, int[] payload, @Nullable RowSet matching) {
    int eligible = matching == null ? rows.count() : matching.count();
    Effort effort = request.effort();
    // No fewer than recall was measured with, and some to spare for ties and an unlucky filter.
    double wanted =
        Math.max(request.k(), Effort.MEASURED_K + 1) * (effort == null ? 1.5 : effort.depth());
    for (double count = Math.ceil(wanted * rows.count() / eligible);
        count * WIDENING < eligible && count <= table.maxNearest();
        count *= WIDENING) {
      Ranking ranking = score(request, payload, among(nearest(request, (int) count), matching));
      if (ranking.isSettled()) {
        return ranking;
      }
    }
    return score(
        request,
        payload,
        matching == null ? IntStream.range(0, eligible).toArray() : matching.rows());
  }

  /** A few light rows bring their payloads along, which saves a second read. */
  private Ranking score(Request request, int[] payload, int[] candidates) {
    Ranking ranking = new Ranking(request, metric);
    rows.scan(candidates, rows.isSmallRead(candidates.length) ? payload : new int[0], ranking);
    return ranking;
  }

  private Stream<Hit> withPayloads(List<Found> found, int[] payload) {
    List<Map<String, @Nullable Object>> payloads =
        rows.payloads(found.stream().mapToInt(Found::row).toArray(), payload);
    return IntStream.range(0, found.size())
        .mapToObj(
            i -> new Hit(found.get(i).hit().id(), found.get(i).hit().distance(), payloads.get(i)));
  }

  /** A query may name a column twice. */
  private static int[] payloadOf(Scope scope) {
    return Arrays.stream(scope.payload()).distinct().toArray();
  }

  private int[] nearest(Request request, int count) {
    try {
      return table.nearest(request.vector(), count, request.effort());
    } catch (IOException e) {
      throw rows.failure(e);
    }
  }

  private @Nullable RowSet matching(Scope scope) {
    return scope.filter() == null ? null : filters.matching(scope.filter());
  }

  private static int[] among(int[] candidates, @Nullable RowSet matching) {
    return Arrays.stream(candidates)
        .filter(row -> matching == null || Arrays.binarySearch(matching.rows(), row) >= 0)
        .sorted()
        .distinct()
        .toArray();
  }
}
