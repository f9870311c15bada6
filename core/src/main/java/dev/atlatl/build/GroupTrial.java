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
  private static final int CONTRAST_QUERIES = 63;

  private final Calibration calibration;
  private final IndexSchema schema;
  private final int[] group;
  private final boolean ranksShards;
  private final ShardFiles files;
  private final Searcher searcher;

  /** For each query, how many neighbours it has found. More effort does not lose them. */
  private final int[] found;

  GroupTrial(Calibration calibration, SnapshotStore store, int[] group) {
    this.calibration = calibration;
    this.group = group;
    found = new int[calibration.queries.size()];
    schema = calibration.manifest.schema();
    Backend backend = Backend.named(calibration.manifest.backend());
    ranksShards = backend.ranksShards();
    files = new ShardFiles(store, calibration.manifest);
    searcher = backend.open(calibration.manifest, files);
  }

  Tally run() {
    Tally tally = new Tally();
    List<Tally.Step> steps = List.of();
    for (Calibration.Aim aim : calibration.aims) {
      // A higher aim starts on the step where the one before has ended.
      steps = climb(aim, steps.subList(0, Math.max(0, steps.size() - 1)));
      tally.addAim(steps);
    }
    return tally;
  }

  private List<Tally.Step> climb(Calibration.Aim aim, List<Tally.Step> below) {
    int[] wanted =
        IntStream.range(0, found.length)
            .map(query -> neighboursHere(query, aim.probes()))
            .toArray();
    Tally.Count all = count(wanted);
    // Routing and other groups may lose some too.
    double enough = group.length == aim.probes() && ranksShards ? aim.goal() : (2 + aim.goal()) / 3;
    int[] typical = contrastQueries(wanted);
    List<Tally.Step> steps = new ArrayList<>(below);
    while (steps.size() < aim.ladder().size()) {
      Effort effort = withContrast(aim.ladder().get(steps.size()), typical);
      for (int query = 0; query < wanted.length; query++) {
        if (found[query] < wanted[query]) {
          found[query] = Math.min(wanted[query], search(query, effort, wanted[query]));
        }
      }
      Tally.Step step = new Tally.Step(count(found), effort.contrast());
      steps.add(step);
      double missed = step.found().missedOf(all);
      if (missed <= 1 - enough) {
        break;
      }
      // Misses seldom fall faster than the cube of the breadth, so nearer steps would not do.
      double far = effort.breadth() * Math.min(2, Math.cbrt(missed / (1 - aim.goal())));
      while (steps.size() < aim.ladder().size() - 1
          && aim.ladder().get(steps.size()).breadth() < far) {
        steps.add(step);
      }
    }
    return steps;
  }

  /**
   * A query shows the contrast of the whole index only if all its neighbours lie here. Where that
   * is rare, it is chance, and the group holds a thinner sample of the same space.
   */
  private int[] contrastQueries(int[] wanted) {
    int[] some = IntStream.range(0, wanted.length).filter(query -> wanted[query] > 0).toArray();
    int[] whole =
        Arrays.stream(some)
            .filter(query -> wanted[query] == calibration.truth.shardsOf(query).length)
            .toArray();
    return Arrays.copyOf(
        whole, 10 * whole.length < some.length ? 0 : Math.min(whole.length, CONTRAST_QUERIES));
  }

  /** Adds the typical contrast of some queries at this effort. */
  private Effort withContrast(Effort effort, int[] queries) {
    double[] contrasts =
        Arrays.stream(queries)
            .mapToDouble(query -> searcher.contrast(requestFor(query, effort, Effort.MEASURED_K)))
            .filter(contrast -> contrast > 0)
            .sorted()
            .toArray();
    // Unlike the median, the mean of the middle half rises smoothly from step to step.
    int quarter = contrasts.length / 4;
    return effort.withContrast(
        Arrays.stream(contrasts, quarter, contrasts.length - quarter).average().orElse(0));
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
    float[] vector = calibration.queries.get(index).vector();
    float own = new Distance(schema.metric(), vector).to(vector);
    float limit = limitOf(index);
    int count = 0;
    for (Hit hit : searcher.search(requestFor(index, effort, neighboursHere))) {
      count +=
          hit.distance() <= limit && !TestQuery.isTwin(hit.distance(), own, schema.metric())
              ? 1
              : 0;
    }
    return count;
  }

  private Request requestFor(int index, Effort effort, int neighboursHere) {
    TestQuery query = calibration.queries.get(index);
    int[] shards = calibration.truth.shardsOf(index);
    Filter context = contextOf(query);
    Scope scope = new Scope(context == null ? group : new int[] {shards[0]}, context, new int[0]);
    // A search across groups spreads its breadth over them, and the others' hits narrow its rerank.
    boolean partial = ranksShards && neighboursHere < shards.length;
    int k = Effort.MEASURED_K + calibration.truth.twins(index);
    double share = (partial ? (double) neighboursHere / shards.length : 1) / Effort.growthFor(k);
    Effort scaled =
        new Effort(effort.breadth() * share, effort.depth(), partial ? 0 : effort.contrast());
    return new Request(
        query.vector(),
        k,
        scaled,
        partial ? limitOf(index) : Float.POSITIVE_INFINITY,
        scope,
        partial);
  }

  private float limitOf(int query) {
    float farthest = calibration.truth.farthest(query);
    return farthest + 1e-6f * Math.abs(farthest);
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
