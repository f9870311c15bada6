package dev.atlatl;

import static dev.atlatl.shard.Samples.N;
import static dev.atlatl.shard.Samples.rows;
import static dev.atlatl.shard.Samples.vectors;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.shard.Row;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.Shard;
import dev.atlatl.testing.TestIndex;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IndexReaderTest {
  private static final float[] VECTOR = vectors(1, 8, 2).get(0);

  @TempDir Path index;

  /** Every row has the generation as its payload. */
  private Manifest publish(long generation) {
    List<Row> rows =
        rows(1500, 8).stream()
            .map(row -> new Row(row.id(), row.vector(), List.of(generation)))
            .toList();
    return TestIndex.of(rows).payload(N).sharding(Sharding.cluster(4)).queries(50).publish(index);
  }

  @Test
  void aWrongQueryIsRefusedWithItsCause() {
    publish(0);
    float[] withNaN = VECTOR.clone();
    withNaN[5] = Float.NaN;
    Map<Query, String> causes =
        Map.of(
            Query.nearest(new float[7]), "7 dimensions, expected 8",
            Query.nearest(withNaN), "NaN at position 5",
            Query.like(1), "No row has id 1",
            Query.like("one"), "integers",
            Query.nearest(VECTOR).shards(4), "0 to 3",
            Query.nearest(VECTOR).payload("title"), "[n]",
            Query.nearest(VECTOR).context("tenant", "a"), "no context");
    try (IndexReader reader = IndexReader.open(index)) {
      causes.forEach(
          (query, cause) ->
              assertThatThrownBy(() -> reader.search(query))
                  .isInstanceOf(InvalidQueryException.class)
                  .hasMessageContaining(cause));
    }
  }

  @Test
  void aBatchAnswersInItsOwnOrder() {
    publish(0);
    List<Query> batch = new ArrayList<>(vectors(300, 8, 3).stream().map(Query::nearest).toList());
    batch.add(17, Query.like(-7).k(3));
    try (IndexReader reader = IndexReader.open(index)) {
      assertThat(reader.search(batch)).isEqualTo(batch.stream().map(reader::search).toList());
      batch.add(Query.nearest(new float[7]));
      assertThatThrownBy(() -> reader.search(batch)).hasMessageContaining("7 dimensions");
    }
  }

  @Test
  void probesAndShardsNarrowASearch() {
    Manifest manifest = publish(0);
    Query all = Query.like(-7).k(2000);
    try (IndexReader reader = IndexReader.open(index)) {
      assertThat(reader.search(all).get(0)).isEqualTo(new Hit(-7L, 0, Map.of("n", 0L)));
      assertThat(reader.search(all.shards(2))).hasSize((int) manifest.shards().get(2).rows());
      assertThat(manifest.shards().stream().map(Shard::rows))
          .contains((long) reader.search(all.probes(1)).size());
      assertThat(reader.searchAsync(all.probes(4)).join()).hasSize(1500);
    }
  }

  @Test
  void eachBatchComesFromOneSnapshotWhileOthersArePublished() {
    String first = publish(0).snapshot();
    List<Query> batch = vectors(40, 8, 3).stream().map(Query::nearest).toList();
    AtomicBoolean publishing = new AtomicBoolean(true);
    try (IndexReader reader = IndexReader.open(index);
        IndexReader pinned = IndexReader.openSnapshot(index.toString(), first, Map.of())) {
      CompletableFuture<Void> searches =
          CompletableFuture.runAsync(
              () -> {
                while (publishing.get()) {
                  assertThat(
                          reader.search(batch).stream()
                              .flatMap(List::stream)
                              .map(Hit::payload)
                              .distinct())
                      .hasSize(1);
                }
              });
      try {
        for (long generation = 1; generation <= 5; generation++) {
          publish(generation);
          assertThat(reader.refresh()).isTrue();
          assertThat(reader.lookup(0).orElseThrow().payload()).containsEntry("n", generation);
        }
      } finally {
        publishing.set(false);
      }
      searches.join();
      assertThat(reader.refresh() || pinned.refresh()).isFalse();
      assertThat(pinned.lookup(0).orElseThrow().payload()).containsEntry("n", 0L);
    }
  }

  @Test
  void aDamagedSnapshotDoesNotReplaceAGoodOne() throws IOException {
    publish(0);
    IndexReader reader = IndexReader.open(index);
    Files.delete(index.resolve(publish(1).shards().get(3).folder()).resolve("cells.bin"));
    assertThatThrownBy(reader::refresh).hasMessageContaining("cells.bin");
    assertThat(reader.search(Query.nearest(VECTOR)))
        .hasSize(10)
        .allMatch(hit -> hit.payload().equals(Map.of("n", 0L)));
    reader.close();
    assertThatThrownBy(() -> reader.search(Query.nearest(VECTOR))).hasMessageContaining("closed");
  }
}
