package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.catalyst.Catalyst.list;

import dev.atlatl.lance.TableVersion;
import dev.atlatl.spark.source.RowColumns;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Decides after which node to fetch a column, by the CPU time that carrying it would take against
 * the time to fetch it. Costs are in nanoseconds: rough readings on local disk and on MinIO.
 */
final class CostModel {
  static final int LIGHT_BYTES = 128;

  private static final double SHUFFLE_BYTE = 2.0;
  private static final double SORT_BYTE = 0.5;
  private static final double COPY_BYTE = 0.2;
  private static final double QUERY = 10e6;

  /** Estimates are rough, so a small expected gain is not worth the risk. */
  private static final double MARGIN = 1.2;

  private record Store(double scanByte, double fetchByte, double fetchRow) {}

  private static final Store DISK = new Store(1.0, 1.1, 11_000);

  /** Its bytes are cheaper too, but no plan should change only to read them in another way. */
  private static final Store PLAIN_ON_DISK = new Store(1.0, 1.0, 4_000);

  private static final Store OBJECTS = new Store(1.8, 2.0, 700_000);

  private final ScanSite site;
  private final RowEstimates rows;

  CostModel(ScanSite site) {
    this.site = site;
    this.rows = new RowEstimates(site);
  }

  /** Whether a node copies whole rows to other tasks or into buffers. */
  static boolean moves(LogicalPlan node) {
    return (node instanceof RepartitionOperation repartition && repartition.shuffle())
        || Stream.of(
                RebalancePartitions.class,
                Sort.class,
                Join.class,
                Window.class,
                Aggregate.class,
                GlobalLimit.class,
                Offset.class)
            .anyMatch(kind -> kind.isInstance(node));
  }

  static boolean isKeyLike(ScanSite site, Attribute column) {
    return !RowColumns.isHidden(column.name())
        && site.statistics().valueBytes(column.name()) < 8 * LIGHT_BYTES;
  }

  /** Without regard to cost: after the last node that moves or drops rows. */
  static OptionalInt lastLevel(ColumnPath path) {
    return levels(path)
        .filter(
            level -> moves(path.site().node(level)) || path.site().node(level) instanceof Filter)
        .filter(
            level ->
                IntStream.rangeClosed(path.lastLook(level) + 1, level)
                    .anyMatch(crossed -> moves(path.site().node(crossed))))
        .max();
  }

  /** The level with the largest expected gain, if any has one. */
  OptionalInt bestLevel(ColumnPath path) {
    double bytes = site.statistics().valueBytes(path.column().name());
    if (bytes < LIGHT_BYTES) {
      return OptionalInt.empty();
    }
    Store store = store(path);
    OptionalInt best = OptionalInt.empty();
    double bestGain = 0;
    for (int level : levels(path).filter(at -> !endsEarly(at)).toArray()) {
      int look = path.lastLook(level);
      double carry =
          (look == 0 ? rows.at(0) * store.scanByte : 0)
              + IntStream.rangeClosed(look + 1, level)
                  .mapToDouble(at -> carryByte(store, path, at))
                  .sum();
      double fetch = QUERY + fetchedRows(level) * (store.fetchRow + bytes * store.fetchByte);
      double gain = carry * bytes - MARGIN * fetch;
      if (gain > bestGain) {
        best = OptionalInt.of(level);
        bestGain = gain;
      }
    }
    return best;
  }

  private Store store(ColumnPath path) {
    TableVersion version = site.scan().version();
    if (version.location().isRemote()) {
      return OBJECTS;
    }
    return version.open().isPlain(path.column().name()) ? PLAIN_ON_DISK : DISK;
  }

  private static IntStream levels(ColumnPath path) {
    return IntStream.range(1, path.steps().size())
        .filter(level -> !path.isJoinedToParent(level) && path.lastLook(level) < level);
  }

  /** For a plain limit at the root Spark runs only as many tasks as it needs. Keep it the root. */
  private boolean endsEarly(int level) {
    return level == site.parents().size()
        && TopN.isLimit(site.node(level))
        && !TopN.isSorted(site.node(level));
  }

  /** Below such a limit, the fetch stops when the limit does. */
  private double fetchedRows(int level) {
    int root = site.parents().size();
    boolean limited =
        endsEarly(root)
            && IntStream.rangeClosed(level + 1, root).allMatch(at -> TopN.isLimit(site.node(at)));
    return rows.at(limited ? root : level);
  }

  /** The cost of one more byte in each row that enters a node. */
  private double carryByte(Store store, ColumnPath path, int level) {
    LogicalPlan node = site.node(level);
    double input = rows.at(level - 1);
    if (node instanceof Sort sort) {
      // To find the ranges of a global sort, Spark runs its input twice.
      double full = sort.global() ? store.scanByte + SHUFFLE_BYTE + SORT_BYTE : SORT_BYTE;
      return input * (path.isJoinedToParent(level) ? COPY_BYTE : full);
    } else if (node instanceof Aggregate) {
      return input * SORT_BYTE + rows.at(level) * SHUFFLE_BYTE;
    } else if (node instanceof WindowGroupLimit) {
      return input * SORT_BYTE;
    } else if (node instanceof Join join && isBroadcast(join)) {
      return 0;
    } else if (node instanceof Join || node instanceof Window) {
      return input * (SHUFFLE_BYTE + SORT_BYTE);
    } else if (TopN.isLimit(node)) {
      return 0;
    }
    return moves(node) ? input * SHUFFLE_BYTE : 0;
  }

  static boolean isBroadcast(Join join) {
    String hint = join.hint().toString();
    long threshold = SQLConf.get().autoBroadcastJoinThreshold();
    return hint.contains("broadcast")
        || (!hint.matches(".*(merge|shuffle_hash).*")
            && list(join.children()).stream()
                .anyMatch(side -> side.stats().sizeInBytes().toDouble() <= threshold));
  }
}
