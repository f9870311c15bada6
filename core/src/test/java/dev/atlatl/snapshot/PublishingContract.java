package dev.atlatl.snapshot;

import static dev.atlatl.snapshot.Builds.SCHEMA;
import static dev.atlatl.snapshot.Builds.cleanupAfter;
import static dev.atlatl.snapshot.Builds.filesOf;
import static dev.atlatl.snapshot.Builds.publish;
import static dev.atlatl.snapshot.Builds.readCurrent;
import static dev.atlatl.snapshot.Builds.stored;
import static dev.atlatl.snapshot.Builds.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.IndexAdmin;
import dev.atlatl.PublishCurrentException;
import dev.atlatl.PublishRefusedException;
import dev.atlatl.UnsupportedFormatException;
import dev.atlatl.snapshot.CleanupReport.RunningBuild;
import dev.atlatl.storage.Parallel;
import dev.atlatl.storage.StorageOptions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Publishing, as it must go on every kind of storage. */
abstract class PublishingContract {
  static final Retention NOTHING = Retention.keepingFor(Duration.ZERO);

  SnapshotStore store;
  IndexAdmin admin;

  abstract String newLocation();

  abstract StorageOptions options();

  @BeforeEach
  void open() {
    store = SnapshotStore.open(newLocation() + "/my páges=100%/", options());
    admin = IndexAdmin.open(store.location(), options());
  }

  @AfterEach
  void close() {
    if (store != null) {
      store.close();
      admin.close();
    }
  }

  @Test
  void aBuildLeavesJustItsSnapshot() {
    Manifest manifest = publish(store, 3);

    assertThat(store.current()).isEqualTo(manifest);
    assertThat(readCurrent(store)).isEqualTo(manifest.snapshot());
    assertThat(stored(store)).isEqualTo(filesOf(store, manifest.snapshot()));
    assertThat(admin.verify().problems()).isEmpty();
    assertThat(store.storage().read(Layout.manifest(manifest.snapshot())).orElseThrow().bytes())
        .asString(UTF_8)
        .doesNotContain("dummy", store.location());
  }

  @Test
  void aFailedBuildLeavesNothing() {
    String old = publish(store);
    try (BuildRun run = BuildRun.begin(store, false)) {
      write(run, SCHEMA, 2);
      run.output().begin(2, 0).close();
    }
    assertThat(stored(store)).isEqualTo(filesOf(store, old));
  }

  @Test
  void ofRacingBuildsOneWinsAndTheOthersCanBePublishedLater() {
    for (int round = 0; round < 2; round++) {
      Phaser together = new Phaser(4);
      List<Object> outcomes = Parallel.map(List.of(1, 2, 3, 4), racer -> race(together));

      assertThat(outcomes).filteredOn(String.class::isInstance).containsExactly(readCurrent(store));
      for (Object outcome : outcomes) {
        if (outcome instanceof PublishCurrentException lost) {
          assertThat(lost)
              .hasMessageEndingWith(
                  "atlatl publish '%s' %s".formatted(store.location(), lost.snapshot()));
          admin.publish(lost.snapshot());
          assertThat(readCurrent(store)).isEqualTo(lost.snapshot());
        }
      }
    }
  }

  @Test
  void aRollbackDuringABuildStopsIt() {
    String first = publish(store);
    publish(store);
    try (BuildRun run = BuildRun.begin(store, false)) {
      run.finish(write(run, SCHEMA, 2));
      admin.rollback();
      assertThatThrownBy(run::publish).isInstanceOf(PublishCurrentException.class);
    }
    assertThat(readCurrent(store)).isEqualTo(first);
  }

  @Test
  void cleanupBesideABuildSparesIt() {
    publish(store);
    String current = publish(store);
    try (BuildRun run = BuildRun.begin(store, false)) {
      Manifest manifest = write(run, SCHEMA, 2);
      assertThat(admin.cleanup(NOTHING).running())
          .extracting(RunningBuild::snapshot)
          .containsExactly(run.id());
      run.finish(manifest);
      assertThat(admin.cleanup(NOTHING).removed()).isEmpty();
      assertThat(readCurrent(store)).isEqualTo(current);
      run.publish();
      assertThat(readCurrent(store)).isEqualTo(run.id());
    }
  }

  @Test
  void aBuildThatStalledAndWasCleanedAwayCannotPublish() {
    String old = publish(store);
    try (BuildRun early = BuildRun.begin(store, false);
        BuildRun late = BuildRun.begin(store, false)) {
      late.finish(write(late, SCHEMA, 2));
      cleanupAfter(RunLease.TERM.plusMinutes(1), store, NOTHING);

      Manifest complete = write(early, SCHEMA, 2);
      assertThatThrownBy(() -> early.finish(complete)).isInstanceOf(PublishRefusedException.class);
      assertThatThrownBy(late::publish).hasMessageContaining("stalled past its lease");
      assertThatThrownBy(() -> admin.publish(late.id(), true))
          .isInstanceOf(PublishRefusedException.class);
    }
    assertThat(readCurrent(store)).isEqualTo(old);
    assertThat(stored(store)).isEqualTo(filesOf(store, old));
  }

  @Test
  void cleanupDeletesOnlyWhatTheIndexWrote() {
    String old = publish(store);
    String current = publish(store);
    List<String> foreign =
        List.of(
            "notes.txt",
            "shards/notes.txt",
            "shards/run_id=0123abcd/db=00000/attempt=00/shard.db",
            Layout.shards(old) + "/notes.txt",
            Layout.shards(old) + "-copy/db=00000/attempt=00-0123abcd/text",
            Layout.shards(current) + "/db=00000/notes.txt",
            Layout.metadata(old) + "/notes.txt",
            Layout.manifestFolder(old) + "/notes.txt",
            "manifests/2026_run_id=other/manifest");
    foreign.forEach(path -> store.storage().write(path, new byte[1]));
    try (SnapshotStore neighbour = SnapshotStore.open(store.location() + "-v2", options())) {
      String theirs = publish(neighbour);

      admin.cleanup(NOTHING);

      assertThat(readCurrent(neighbour)).isEqualTo(theirs);
    }
    assertThat(foreign).allMatch(path -> store.storage().read(path).isPresent());
    store.storage().delete(foreign);
    assertThat(stored(store)).isEqualTo(filesOf(store, current));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"manifest_ref\": \"s3://b/m\", \"format_version\": 1}|another tool",
        "MANIFEST-000005|another tool",
        "''|another tool",
        "{\"format\": \"atlatl-current\", \"format_version\": 2}|newer format version 2"
      })
  void aForeignOrNewerPointerIsRefusedAndLeftAlone(String content, String message) {
    String snapshot = publish(store);
    List<String> before = stored(store);
    store.storage().write("_CURRENT", content.getBytes(UTF_8));

    for (Runnable action :
        List.<Runnable>of(
            () -> BuildRun.begin(store, true),
            store::current,
            admin::history,
            admin::rollback,
            admin::verify,
            () -> admin.publish(snapshot, true),
            () -> admin.cleanup(NOTHING))) {
      assertThatThrownBy(action::run)
          .isInstanceOf(UnsupportedFormatException.class)
          .hasMessageContainingAll("_CURRENT", message);
    }
    assertThat(stored(store)).isEqualTo(before);
    assertThat(store.storage().read("_CURRENT").orElseThrow().bytes())
        .asString()
        .isEqualTo(content);
  }

  @Test
  void verifyNamesEachBadFile() {
    List<StoredFile> files = publish(store, 2).files();
    store.storage().delete(List.of(files.get(0).path()));
    store.storage().write(files.get(1).path(), new byte[1]);
    store.storage().write(files.get(2).path(), new byte[(int) files.get(2).bytes()]);

    assertThat(admin.verify().problems())
        .satisfiesExactly(
            problem -> assertThat(problem).contains(files.get(0).path(), "is missing"),
            problem -> assertThat(problem).contains(files.get(1).path(), "has 1 bytes"),
            problem -> assertThat(problem).contains(files.get(2).path(), "checksum"));
  }

  private Object race(Phaser together) {
    try (SnapshotStore own = SnapshotStore.open(store.location(), options());
        BuildRun run = BuildRun.begin(own, false)) {
      try {
        run.finish(write(run, SCHEMA, 1));
      } finally {
        together.arriveAndAwaitAdvance();
      }
      run.publish();
      return run.id();
    } catch (PublishCurrentException e) {
      return e;
    }
  }
}
