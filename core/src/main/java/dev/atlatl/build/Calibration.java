package dev.atlatl.build;

import dev.atlatl.routing.Router;
import dev.atlatl.search.QueryPlanner;
import dev.atlatl.shard.Backend;
import dev.atlatl.snapshot.Effort;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.RecallLevel;
import dev.atlatl.snapshot.Shard;
import dev.atlatl.snapshot.ShardFiles;
import dev.atlatl.snapshot.SnapshotStore;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Measures what a search must do to reach each recall, by running the test queries on the written
 * shards. The shards are measured in {@link #groups}, each in a task of its own.
 */
public final class Calibration implements Serializable {
  private static final long serialVersionUID = 1;

  /** The most test queries that a build draws uniformly. */
  public static final int QUERIES = 2000;

  /** An index of at most this many rows is always searched exactly. */
  public static final int EXACT_ROWS = 1024;

  private static final long GROUP_BYTES = 8L << 30;

  /**
   * One recall to reach.
   *
   * @param goal what the test queries must show for it, with a margin for chance
   */
  record Aim(double target, double goal, int probes, List<Effort> ladder) implements Serializable {}

  final Manifest manifest;
  final List<TestQuery> queries;
  final Neighbours truth;
  final List<Aim> aims = new ArrayList<>();

  /** For each query, the place of each of its neighbours' shards in the order of probing. */
  final int[][] probeOf;

  private final boolean ranksShards;

  /**
   * How many times more a fresh query misses than a test query. The copies of a row have drawn the
   * index around it, so that their neighbours are easier to find.
   */
  private final double missFactor;

  public Calibration(
      SnapshotStore store, Manifest manifest, List<TestQuery> queries, Neighbours truth) {
    this.manifest = manifest;
    this.queries = queries;
    this.truth = truth;
    Backend backend = Backend.named(manifest.backend());
    ranksShards = backend.ranksShards();
    boolean routes = !ranksShards && Router.isByVector(manifest.routing());
    try (ShardFiles files = new ShardFiles(store, manifest)) {
      QueryPlanner planner = new QueryPlanner(files);
      probeOf =
          IntStream.range(0, queries.size())
              .mapToObj(
                  query ->
                      routes ? probesOf(query, planner) : new int[truth.shardsOf(query).length])
              .toArray(int[][]::new);
    }
    missFactor =
        Math.pow(
            IntStream.range(0, queries.size())
                .filter(query -> probeOf[query].length > 0)
                .map(truth::twins)
                .average()
                .orElse(1),
            0.75);
    int[] needed = Arrays.stream(probeOf).flatMapToInt(Arrays::stream).sorted().toArray();
    for (double target :
        DoubleStream.of(0.9, 0.95, 0.99, manifest.recallTarget())
            .filter(t -> t < 1 && needed.length > 0)
            .distinct()
            .sorted()
            .toArray()) {
      double goal = goalFor(1 - (1 - target) / missFactor, needed.length);
      List<Effort> ladder = backend.ladder(target);
      // Routing may lose half of what the search may miss, or all if the shards are scanned
      // exactly.
      double routed = ladder.isEmpty() ? goal : (1 + goal) / 2;
      int probes =
          routes
              ? needed[(int) Math.ceil(routed * needed.length) - 1] + 1
              : manifest.shards().size();
      aims.add(new Aim(target, goal, probes, ladder));
    }
  }

  /** A small index is quick to search, so it takes a wider margin for a quicker build. */
  public static int queriesFor(long rows) {
    return rows <= EXACT_ROWS ? 0 : (int) Math.min(QUERIES, Math.max(300, rows / 20));
  }

  /** The shards that one task measures together. */
  public List<int[]> groups() {
    return groups(ranksShards ? GROUP_BYTES : 0);
  }

  List<int[]> groups(long maxBytes) {
    List<int[]> groups = new ArrayList<>();
    List<Shard> filled = manifest.shards().stream().filter(shard -> shard.rows() > 0).toList();
    for (int from = 0, to;
        from < filled.size() && aims.stream().anyMatch(aim -> !aim.ladder.isEmpty());
        from = to) {
      long bytes = filled.get(from).bytes();
      for (to = from + 1; to < filled.size() && bytes + filled.get(to).bytes() <= maxBytes; to++) {
        bytes += filled.get(to).bytes();
      }
      groups.add(filled.subList(from, to).stream().mapToInt(Shard::number).toArray());
    }
    return groups;
  }

  /** Runs the queries on one group of shards. */
  public Tally measure(SnapshotStore store, int[] group) {
    try (GroupTrial trial = new GroupTrial(this, store, group)) {
      return trial.run();
    }
  }

  /** The least effort for each recall, from the tallies of all groups. */
  public List<RecallLevel> levels(List<Tally> tallies) {
    List<RecallLevel> levels = new ArrayList<>();
    for (int index = 0; index < aims.size(); index++) {
      Aim aim = aims.get(index);
      int[] probed = Arrays.stream(probeOf).flatMapToInt(Arrays::stream).toArray();
      double exactly =
          (double) Arrays.stream(probed).filter(probe -> probe < aim.probes).count()
              / probed.length;
      RecallLevel level = new RecallLevel(aim.target, fresh(exactly), aim.probes, null);
      for (int step = aim.ladder.size() - 1; step >= 0; step--) {
        double uniform = recall(tallies, index, step, false);
        if (uniform >= aim.goal && recall(tallies, index, step, true) >= aim.goal) {
          level =
              new RecallLevel(
                  aim.target,
                  fresh(uniform),
                  aim.probes,
                  aim.ladder.get(step).withContrast(contrast(tallies, index, step)));
        }
      }
      levels.add(level);
    }
    return levels;
  }

  /** The highest of the groups, so that none is searched less than it was measured. */
  private static double contrast(List<Tally> tallies, int aim, int step) {
    double highest =
        tallies.stream().mapToDouble(tally -> tally.step(aim, step).contrast()).max().orElse(0);
    return Math.rint(1e4 * highest) / 1e4;
  }

  private double fresh(double recall) {
    return missFactor == 1 ? recall : 1 - (1 - recall) * missFactor;
  }

  private double recall(List<Tally> tallies, int aim, int step, boolean perContext) {
    long wanted =
        IntStream.range(0, queries.size())
            .filter(query -> queries.get(query).perContext() == perContext)
            .mapToLong(query -> probeOf[query].length)
            .sum();
    return wanted == 0
        ? 1
        : (double) tallies.stream().mapToLong(tally -> tally.found(aim, step, perContext)).sum()
            / wanted;
  }

  private int[] probesOf(int query, QueryPlanner planner) {
    int[] filled = planner.filledShards();
    List<Integer> order =
        Arrays.stream(planner.nearestShards(queries.get(query).vector(), filled, filled.length))
            .boxed()
            .toList();
    return Arrays.stream(truth.shardsOf(query)).map(order::indexOf).toArray();
  }

  /** Misses come in bunches within a query, which about doubles their variance. */
  private static double goalFor(double target, int neighbours) {
    double deviation = Math.sqrt(2 * target * (1 - target) / neighbours);
    return target + Math.min(2.5 * deviation, 0.75 * (1 - target));
  }
}
