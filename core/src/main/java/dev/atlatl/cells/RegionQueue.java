package dev.atlatl.cells;

import dev.atlatl.Metric;
import dev.atlatl.vector.Kernels;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The regions of a snapshot, which a search opens nearest first. */
final class RegionQueue {
  private static final Kernels KERNELS = Kernels.ACTIVE;

  private final CellsSearcher index;
  private final int[] shards;
  private final Visits visits;
  private final Workspace work;
  private final boolean byProduct;
  private OpenRegion[] open = new OpenRegion[0];
  private int size;
  private int taken;
  private final int[] firstRegionOfShard;
  private final Workspace.@Nullable Shifted[] fromShard;

  /** The workspace holds the rotated query. */
  RegionQueue(CellsSearcher index, int[] shards, Visits visits, Workspace work) {
    this.index = index;
    this.shards = shards;
    this.visits = visits;
    this.work = work;
    byProduct = index.schema.metric() == Metric.DOT;
    fromShard = new Workspace.Shifted[shards.length];
    firstRegionOfShard = new int[shards.length + 1];
    for (int i = 0; i < shards.length; i++) {
      firstRegionOfShard[i + 1] = firstRegionOfShard[i] + index.outlines[shards[i]].regions();
    }
    int count = firstRegionOfShard[shards.length];
    work.regions.extend(Kernels.padded(count));
    float[] ranks = work.regions.scores();
    Arrays.fill(ranks, count, work.regions.length(), Float.POSITIVE_INFINITY);
    for (int i = 0; i < shards.length; i++) {
      Outline outline = index.outlines[shards[i]];
      for (int number = 0; number < outline.regions(); number++) {
        ranks[firstRegionOfShard[i] + number] =
            outline.score(number, work.rotated, byProduct) - outline.reach(number);
      }
    }
  }

  /** How many regions are open. */
  int size() {
    return size;
  }

  OpenRegion get(int number) {
    return open[number];
  }

  /** Opens about this many more regions, and returns whether there was any. */
  boolean open(int wanted) {
    // Those of shards that are scored already do not open, and must not slow the growth.
    int count = Math.min(firstRegionOfShard[shards.length] - taken, Math.max(wanted, taken - size));
    if (count == 0) {
      return false;
    }
    taken += count;
    work.regions.start(count);
    int[] places = new int[count];
    int[] numbers = new int[count];
    float[] ranks = new float[count];
    for (int i = 0; i < count; i++) {
      ranks[i] = work.regions.peek();
      int position = work.regions.take();
      int place = Arrays.binarySearch(firstRegionOfShard, position);
      places[i] = place < 0 ? -place - 2 : place;
      numbers[i] = position - firstRegionOfShard[places[i]];
    }
    visits.preload(places);
    open = Arrays.copyOf(open, size + count);
    for (int i = 0; i < count; i++) {
      Visits.Visit visit = visits.get(places[i]);
      if (!visit.done()) {
        Outline outline = index.outlines[shards[places[i]]];
        Region region = visit.shard().region(numbers[i]);
        Workspace.Shifted query =
            region.sharesOrigin() || byProduct
                ? fromShard(places[i])
                : shifted(outline.centre(numbers[i]));
        open[size] =
            new OpenRegion(size, visit, region, query, ranks[i] + outline.reach(numbers[i]));
        size++;
      }
    }
    return true;
  }

  private Workspace.Shifted fromShard(int place) {
    Workspace.Shifted query = fromShard[place];
    if (query == null) {
      query = shifted(index.outlines[shards[place]].origin());
      fromShard[place] = query;
    }
    return query;
  }

  private Workspace.Shifted shifted(float[] origin) {
    Workspace.Shifted query = work.nextShifted();
    float[] rotated = work.rotated;
    float[] into = query.vector;
    float weight = byProduct ? 0 : 1;
    for (int i = 0; i < into.length; i++) {
      into[i] = rotated[i] - weight * origin[i];
    }
    query.code.set(into, (float) Math.sqrt(KERNELS.dot(into, into)));
    return query;
  }
}
