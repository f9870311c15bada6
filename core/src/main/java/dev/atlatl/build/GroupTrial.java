package dev.atlatl.build;

import dev.atlatl.Hit;
import dev.atlatl.filter.Filter;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.shard.Backend;
import dev.atlatl.shard.Request;
import dev.atlatl.shard.Scope;
import dev.atlatl.shard.Searcher;
import dev.atlatl.snapshot.Effort;
import dev.atlatl.snapshot.ShardFiles;
import dev.atlatl.snapshot.SnapshotStore;
import dev.atlatl.vector.Distance;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs the test queries on one group of shards, up each ladder until they find enough. */
final class GroupTrial implements AutoCloseable {
  private final Calibration calibration;
  private final IndexSchema schema;
  private final int[] group;
  private final boolean ranksShards;
  private final ShardFiles files;
  private final Searcher searcher;

  /** Aims may share steps of their ladders. */
  private final Map<Effort, Map<Integer, Integer>> tried = new HashMap<>();

  GroupTrial(Calibration calibration, SnapshotStore store, int[] group) {
    this.calibration = calibration;
    this.group = group;
    schema = calibration.manifest.schema();
    Backend backend = Backend.named(calibration.manifest.backend());
    ranksShards = backend.ranksShards();
    files = new ShardFiles(store, calibration.manifest);
    searcher = backend.open(calibration.manifest, files);
  }

  Tally run() {
    Tally tally = new Tally();
    calibration.aims.forEach(aim -> tally.addAim(climb(aim)));
    return tally;
  }

  private List<Tally.Count> climb(Calibration.Aim aim) {
    int[] wanted =
        IntStream.range(0, calibration.queries.size())
            .map(query -> neighboursHere(query, aim.probes()))
            .toArray();
    int[] found = new int[wanted.length];
    Tally.Count all = count(wanted);
    // Routing and other groups may lose some too.
    double enough = group.length == aim.probes() && ranksShards ? aim.goal() : (2 + aim.goal()) / 3;
    List<Tally.Count> byStep = new ArrayList<>();
    for (Effort effort : aim.ladder()) {
      Map<Integer, Integer> known = tried.computeIfAbsent(effort, unused -> new HashMap<>());
      for (int query = 0; query < wanted.length; query++) {
        // More effort does not lose what less has found.
        if (found[query] < wanted[query]) {
          int here = wanted[query];
          found[query] =
              Math.min(here, known.computeIfAbsent(query, index -> search(index, effort, here)));
        }
      }
      Tally.Count count = count(found);
      byStep.add(count);
      if (count.uniform() >= enough * all.uniform()
          && count.perContext() >= enough * all.perContext()) {
        break;
      }
    }
    return byStep;
  }

  private int neighboursHere(int query, int probes) {
    int[] shards = calibration.truth.shardsOf(query);
    return (int)
        IntStream.range(0, shards.length)
            .filter(
                i ->
                    calibration.probeOf[query][i] < probes
                        && Arrays.binarySearch(group, shards[i]) >= 0)
            .count();
  }

  /** How many true neighbours a search finds. Rows that tie with one count too. */
  private int search(int index, Effort effort, int neighboursHere) {
    TestQuery query = calibration.queries.get(index);
    int[] shards = calibration.truth.shardsOf(index);
    float farthest = calibration.truth.farthest(index);
    float limit = farthest + 1e-6f * Math.abs(farthest);
    Filter context = contextOf(query);
    Scope scope = new Scope(context == null ? group : new int[] {shards[0]}, context, new int[0]);
    // A search across groups spreads its breadth over them, and the others' hits narrow its rerank.
    boolean partial = ranksShards && neighboursHere < shards.length;
    int k = Effort.MEASURED_K + calibration.truth.twins(index);
    double share = (partial ? (double) neighboursHere / shards.length : 1) / Effort.growthFor(k);
    Effort scaled = new Effort(effort.breadth() * share, effort.depth());
    float own = new Distance(schema.metric(), query.vector()).to(query.vector());
    int found = 0;
    for (Hit hit :
        searcher.search(
            new Request(
                query.vector(), k, scaled, partial ? limit : Float.POSITIVE_INFINITY, scope))) {
      found +=
          hit.distance() <= limit && !TestQuery.isTwin(hit.distance(), own, schema.metric())
              ? 1
              : 0;
    }
    return found;
  }

  private @Nullable Filter contextOf(TestQuery query) {
    Map<String, @Nullable Object> values = new HashMap<>();
    for (int i = 0; i < query.context().size(); i++) {
      values.put(schema.context().get(i).name(), query.context().get(i));
    }
    return values.isEmpty() ? null : Filter.context(schema, values);
  }

  private Tally.Count count(int[] byQuery) {
    int perContext =
        IntStream.range(0, byQuery.length)
            .filter(query -> calibration.queries.get(query).perContext())
            .map(query -> byQuery[query])
            .sum();
    return new Tally.Count(Arrays.stream(byQuery).sum() - perContext, perContext);
  }

  @Override
  public void close() {
    try (files) {
      searcher.close();
    }
  }
}
