package dev.atlatl.spark.build;

import dev.atlatl.build.Calibration;
import dev.atlatl.build.Neighbours;
import dev.atlatl.build.Tally;
import dev.atlatl.build.TestQuery;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.ShardOutput;
import dev.atlatl.snapshot.SnapshotStore;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;

/** Runs a {@link Calibration} on the cluster, a task for each group of shards. */
final class RecallMeasurement {
  private RecallMeasurement() {}

  /** Returns the manifest with its recall levels. */
  static Manifest run(
      SparkContext spark,
      SnapshotStore store,
      ShardOutput index,
      Manifest manifest,
      List<TestQuery> queries,
      Neighbours truth) {
    Calibration calibration = new Calibration(store, manifest, queries, truth);
    List<int[]> groups = calibration.groups();
    Shared<Calibration> shared = Shared.of(spark, calibration);
    List<byte[]> tallies =
        groups.isEmpty()
            ? List.of()
            : JavaSparkContext.fromSparkContext(spark)
                .parallelize(groups, groups.size())
                .map(
                    group -> {
                      try (SnapshotStore shards =
                          SnapshotStore.open(index.location(), index.options())) {
                        return Packed.pack(shared.unpack().measure(shards, group));
                      }
                    })
                .collect();
    return manifest.withRecallLevels(
        calibration.levels(tallies.stream().map(Packed::<Tally>unpack).toList()));
  }
}
