package dev.atlatl.spark.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.atlatl.AtlatlException;
import dev.atlatl.IndexAdmin;
import dev.atlatl.IndexReader;
import dev.atlatl.PublishCurrentException;
import dev.atlatl.Query;
import dev.atlatl.Sharding;
import dev.atlatl.spark.TestSpark;
import dev.atlatl.storage.Parallel;
import dev.atlatl.testing.FaultyStorage;
import dev.atlatl.testing.FaultyStorage.Call;
import dev.atlatl.testing.FaultyStorage.Fault;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Real builds on failing storage, watched by real readers. Each row says which build wrote it. */
class StorageFaultsTest {
  /** Enough for a build to read its shards back and measure their recall. */
  private static final int ROWS = 1100;

  @TempDir Path index;
  private final AtomicInteger builds = new AtomicInteger();

  @ParameterizedTest
  @EnumSource(names = {"FAIL", "LOSE_REPLY"})
  void whicheverCallFailsAReaderSeesTheWholeOldOrTheWholeNewSnapshot(Fault fault) {
    build(index.toString());
    try (FaultyStorage storage = FaultyStorage.remoteOver(index.toString());
        IndexAdmin admin = IndexAdmin.open(index.toString())) {
      build(storage.location());
      List<Call> calls = storage.calls();
      assertThat(calls).extracting(Call::method).contains("write", "upload", "download", "swap");
      storage.afterEach(call -> visibleBuild());

      int failures = 0;
      for (Call victim : calls) {
        // Losing the reply of a read is the same as failing it.
        if (fault == Fault.LOSE_REPLY && victim.method().matches("read|list|download")) {
          continue;
        }
        int before = visibleBuild();
        storage.inject(call -> call.number() == victim.number() ? fault : Fault.NONE);
        Throwable failure = catchThrowable(() -> build(storage.location()));

        if (failure != null) {
          failures++;
          assertThat(failure)
              .as("%s", victim)
              .isInstanceOf(AtlatlException.class)
              .hasMessageContaining("Injected");
        }
        assertThat(visibleBuild())
            .as("%s", victim)
            .isEqualTo(failure == null ? builds.get() : before);
      }
      assertThat(failures)
          .as("some faults stop a build, and some are overcome")
          .isBetween(1, calls.size() - 1);
      assertThat(admin.history()).allMatch(entry -> admin.verify(entry.snapshot()).ok());
    }
  }

  @Test
  void ofTwoRacingBuildsOneWinsAndTheOtherIsPublishedWithoutARebuild() {
    Phaser bothBegun = new Phaser(2);
    try (FaultyStorage storage = FaultyStorage.over(index.toString());
        IndexAdmin admin = IndexAdmin.open(index.toString())) {
      storage.afterEach(
          call -> {
            if (call.method().equals("write") && call.path().endsWith("centroids.npy")) {
              bothBegun.arriveAndAwaitAdvance();
            }
          });
      List<Throwable> failures =
          Parallel.map(List.of(1, 2), racer -> catchThrowable(() -> build(storage.location())))
              .stream()
              .filter(failure -> failure != null)
              .toList();

      assertThat(failures).singleElement().isInstanceOf(PublishCurrentException.class);
      int winner = visibleBuild();
      admin.publish(((PublishCurrentException) failures.get(0)).snapshot());
      assertThat(visibleBuild()).isEqualTo(3 - winner);
    }
  }

  private void build(String location) {
    IndexWriter.to(location)
        .id("id")
        .vector("v")
        .payload("build")
        .sharding(Sharding.cluster(2))
        .write(
            TestSpark.session()
                .range(0, ROWS, 1, 1)
                .selectExpr(
                    "id",
                    "array(sin(id), cos(id), id % 7) AS v",
                    builds.incrementAndGet() + " AS build"));
  }

  /** Reads every row, asserts that all are there and of one build, and gives its number. */
  private int visibleBuild() {
    try (IndexReader reader = IndexReader.open(index)) {
      List<Object> builders =
          reader.search(Query.nearest(new float[] {1, 0, 0}).k(2 * ROWS)).stream()
              .map(hit -> hit.payload().get("build"))
              .toList();
      assertThat(builders.size()).isEqualTo(ROWS);
      assertThat(builders.stream().distinct()).hasSize(1);
      return (Integer) builders.get(0);
    }
  }
}
