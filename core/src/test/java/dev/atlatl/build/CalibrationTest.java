package dev.atlatl.build;

import static dev.atlatl.shard.Samples.N;
import static dev.atlatl.shard.Samples.nearest;
import static dev.atlatl.shard.Samples.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.atlatl.Hit;
import dev.atlatl.IndexReader;
import dev.atlatl.Metric;
import dev.atlatl.Query;
import dev.atlatl.Sharding;
import dev.atlatl.search.OpenSnapshot;
import dev.atlatl.shard.Row;
import dev.atlatl.shard.Samples;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.RecallLevel;
import dev.atlatl.snapshot.Shard;
import dev.atlatl.snapshot.SnapshotStore;
import dev.atlatl.storage.StorageOptions;
import dev.atlatl.testing.TestIndex;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CalibrationTest {
  @TempDir Path index;

  private static List<TestQuery> queriesFrom(List<Row> rows, int count) {
    return rows.stream()
        .limit(count)
        .map(row -> new TestQuery(row.vector(), List.of(), false))
        .toList();
  }

  @ParameterizedTest
  @EnumSource(Metric.class)
  void theScanFindsTheTrueNeighboursButNotTheRowItself(Metric metric) {
    List<Row> rows = rows(900, 21);
    Manifest manifest = TestIndex.of(rows).payload(N).metric(metric).publish(index);
    NeighbourScan scan = new NeighbourScan(manifest.schema(), queriesFrom(rows, 40), 0);
    scan.add(rows);
    for (int query = 0; query < 40; query++) {
      Row self = rows.get(query);
      List<Hit> truth =
          nearest(rows, row -> !row.id().equals(self.id()), self.vector(), metric, 10);
      assertThat(scan.neighbours().farthest(query))
          .isCloseTo(truth.get(9).distance(), within(1e-4f));
    }
  }

  @Test
  void recallHoldsOnFreshQueriesWhenEveryVectorStandsManyTimes() {
    List<Row> rows =
        rows(
            Samples.vectors(3000, 24, 1).stream()
                .flatMap(vector -> Collections.nCopies(12, vector).stream())
                .toList());
    TestIndex.of(rows).payload(N).queries(1000).publish(index);
    try (IndexReader reader = IndexReader.open(index)) {
      assertThat(
              Samples.vectors(400, 24, 2).stream()
                  .map(Query::nearest)
                  .filter(query -> reader.search(query).equals(reader.search(query.exact()))))
          .hasSizeGreaterThan(375);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void shardsMeasuredApartGetAtLeastTheEffortOfShardsMeasuredTogether(boolean byVector) {
    List<Row> rows =
        rows(24_000, 24).stream()
            .map(row -> new Row(row.id(), row.vector(), List.of((Long) row.stored().get(0) % 4)))
            .toList();
    Sharding sharding = byVector ? Sharding.cluster(4) : Sharding.explicit("n", 4);
    Manifest manifest = TestIndex.of(rows).payload(N).sharding(sharding).queries(0).publish(index);
    List<TestQuery> queries = queriesFrom(rows, 300);
    try (SnapshotStore store = SnapshotStore.open(index.toString(), StorageOptions.NONE)) {
      Calibration calibration =
          new Calibration(store, manifest, queries, neighboursOf(queries, rows, manifest));
      assertThat(calibration.groups(0)).hasSize(4);
      double together = levels(calibration, store, calibration.groups()).get(1).effort().breadth();
      List<RecallLevel> apart = levels(calibration, store, calibration.groups(0));
      assertThat(apart.get(1).effort().breadth()).isBetween(0.9 * together, 4 * together);
      assertThat(apart.get(1).effort().contrast() > 0).isEqualTo(byVector);
      try (OpenSnapshot snapshot = new OpenSnapshot(store, manifest.withRecallLevels(apart))) {
        assertThat(
                Samples.vectors(400, 24, 2).stream()
                    .map(Query::nearest)
                    .flatMap(
                        query ->
                            snapshot.search(query).stream()
                                .filter(snapshot.search(query.exact())::contains)))
            .hasSizeGreaterThan(3800);
      }
    }
  }

  private Neighbours neighboursOf(List<TestQuery> queries, List<Row> rows, Manifest manifest) {
    Neighbours truth = new Neighbours(queries.size());
    try (IndexReader reader = IndexReader.open(index)) {
      for (Shard shard : manifest.shards()) {
        NeighbourScan scan = new NeighbourScan(manifest.schema(), queries, shard.number());
        scan.add(
            rows.stream()
                .filter(
                    row -> reader.lookup(Query.like(row.id()).shards(shard.number())).isPresent())
                .toList());
        truth.addAll(scan.neighbours());
      }
    }
    return truth;
  }

  private static List<RecallLevel> levels(
      Calibration calibration, SnapshotStore store, List<int[]> groups) {
    return calibration.levels(
        groups.stream().map(group -> calibration.measure(store, group)).toList());
  }
}
