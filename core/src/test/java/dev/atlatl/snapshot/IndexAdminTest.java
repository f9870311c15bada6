package dev.atlatl.snapshot;

import static dev.atlatl.snapshot.Builds.SCHEMA;
import static dev.atlatl.snapshot.Builds.cleanupAfter;
import static dev.atlatl.snapshot.Builds.filesOf;
import static dev.atlatl.snapshot.Builds.finishOnly;
import static dev.atlatl.snapshot.Builds.publish;
import static dev.atlatl.snapshot.Builds.schema;
import static dev.atlatl.snapshot.Builds.stored;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.atlatl.CorruptIndexException;
import dev.atlatl.IndexAdmin;
import dev.atlatl.Metric;
import dev.atlatl.PublishRefusedException;
import dev.atlatl.SnapshotNotFoundException;
import dev.atlatl.schema.ColumnType.Kind;
import dev.atlatl.snapshot.CleanupReport.Reason;
import dev.atlatl.snapshot.CleanupReport.Removal;
import dev.atlatl.snapshot.HistoryEntry.State;
import dev.atlatl.storage.StorageOptions;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IndexAdminTest {
  @TempDir Path temp;
  private SnapshotStore store;
  private IndexAdmin admin;

  @BeforeEach
  void open() {
    store = SnapshotStore.open(temp.toString(), StorageOptions.NONE);
    admin = IndexAdmin.open(temp.toString());
  }

  @Test
  void anEmptyLocationIsNoIndex() {
    for (Runnable action :
        List.<Runnable>of(store::current, admin::history, admin::rollback, admin::cleanup)) {
      assertThatThrownBy(action::run)
          .isInstanceOf(SnapshotNotFoundException.class)
          .hasMessageContaining(temp.toString());
    }
    assertThat(temp).isEmptyDirectory();
  }

  @Test
  void anUnknownSnapshotIsNamed() {
    publish(store);
    for (String name : List.of("latest", "../../etc", "", "20200101-000000-0123abcd")) {
      assertThatThrownBy(() -> admin.publish(name))
          .isInstanceOf(SnapshotNotFoundException.class)
          .hasMessageContaining("'" + name + "'");
      assertThatThrownBy(() -> admin.rollback(name)).isInstanceOf(SnapshotNotFoundException.class);
    }
  }

  @Test
  void historyListsEverySnapshotEvenADamagedOne() {
    String first = publish(store);
    String second = publish(store);
    String waiting = finishOnly(store, SCHEMA, false);
    store.storage().write(Layout.manifest(first), new byte[3]);

    assertThat(admin.history())
        .extracting(HistoryEntry::snapshot, HistoryEntry::state, entry -> entry.manifest() != null)
        .containsExactly(
            tuple(second, State.CURRENT, true),
            tuple(first, State.REPLACED, false),
            tuple(waiting, State.UNPUBLISHED, true));
  }

  @Test
  void rollbackWalksBackAndSkipsWhatWasRolledBack() {
    String first = publish(store);
    String good = publish(store);
    String bad = publish(store);
    assertThat(admin.rollback().snapshot()).isEqualTo(good);
    publish(store);
    assertThat(admin.rollback().snapshot()).isEqualTo(good);
    assertThat(admin.rollback().snapshot()).isEqualTo(first);
    assertThatThrownBy(admin::rollback).hasMessageContaining("Nothing came before");
    admin.rollback(bad);
    assertThat(store.currentSnapshot()).isEqualTo(bad);
  }

  @Test
  void onlyWholeSnapshotsThatWereCurrentAreRolledBackTo() {
    String lost = publish(store, 2).files().get(1).path();
    String current = publish(store);
    String waiting = finishOnly(store, SCHEMA, false);
    store.storage().delete(List.of(lost));

    assertThatThrownBy(admin::rollback)
        .isInstanceOf(CorruptIndexException.class)
        .hasMessageContaining(lost);
    assertThatThrownBy(() -> admin.rollback(waiting)).hasMessageContaining("atlatl publish");
    assertThat(store.currentSnapshot()).isEqualTo(current);
  }

  @Test
  void aDamagedCurrentSnapshotCanBeRolledBackOrReplacedByForce() {
    String good = publish(store);
    store.storage().delete(List.of(Layout.manifest(publish(store))));

    assertThatThrownBy(() -> BuildRun.begin(store, false))
        .hasMessageContainingAll("manifest is missing", "--force");
    BuildRun.begin(store, true).close();
    assertThat(admin.rollback().snapshot()).isEqualTo(good);
  }

  @Test
  void publishingTheCurrentSnapshotChangesNothing() {
    String current = publish(store);
    Current before = store.pointer().read();
    admin.publish(current);
    assertThat(store.pointer().read()).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({
    "LONG, 8, COSINE, the dimension from 4 to 8",
    "LONG, 4, L2, the metric from cosine to l2",
    "STRING, 4, COSINE, the id type from long to string"
  })
  void aChangedSchemaNeedsForce(Kind id, int dim, Metric metric, String change) {
    String builtBefore = finishOnly(store, schema(id, dim, metric), false);
    publish(store);
    try (BuildRun run = BuildRun.begin(store, false)) {
      run.checkSchema(schema(Kind.INTEGER, 4, Metric.COSINE));
      assertThatThrownBy(() -> run.checkSchema(schema(id, dim, metric)))
          .isInstanceOf(PublishRefusedException.class)
          .hasMessageContainingAll(change, "--force");
    }
    assertThatThrownBy(() -> finishOnly(store, schema(id, dim, metric), false))
        .hasMessageContaining(change);
    assertThatThrownBy(() -> admin.publish(builtBefore)).hasMessageContaining(change);

    admin.publish(builtBefore, true);
    admin.publish(finishOnly(store, SCHEMA, true));
    assertThat(store.current().schema()).isEqualTo(SCHEMA);
  }

  @Test
  void underHalfOfTheRowsNeedsForce() {
    publish(store, 6);
    assertThatThrownBy(() -> publish(store, 2))
        .isInstanceOf(PublishRefusedException.class)
        .hasMessageContaining("20 rows, under half of the current 60");
    assertThat(publish(store, 3).rows()).isEqualTo(30);
  }

  @Test
  void ageCountsFromWhenASnapshotWasReplaced() {
    Clock lastYear = Clock.offset(Clock.systemUTC(), Duration.ofDays(-365));
    String old = publish(new SnapshotStore(temp.toString(), StorageOptions.NONE, lastYear));
    String current = publish(store);
    String waiting = finishOnly(store, SCHEMA, false);

    assertThat(cleanupAfter(Duration.ofDays(6), store, Retention.DEFAULT).removed()).isEmpty();
    assertThat(admin.verify(old).ok()).isTrue();
    assertThat(cleanupAfter(Duration.ofDays(8), store, Retention.DEFAULT).removed())
        .extracting(Removal::snapshot, Removal::reason)
        .containsExactly(tuple(old, Reason.REPLACED), tuple(waiting, Reason.UNPUBLISHED));
    assertThat(stored(store)).isEqualTo(filesOf(store, current));
    assertThat(admin.history()).hasSize(1);
  }

  @Test
  void everyGivenLimitMustAllowADeletion() {
    String first = publish(store);
    String second = publish(store);
    String third = publish(store);
    String waiting = finishOnly(store, SCHEMA, false);

    assertThat(admin.cleanup(new Retention(1, Duration.ofHours(1))).removed()).isEmpty();
    assertThat(admin.cleanup(new Retention(3, Duration.ZERO)).removed()).isEmpty();
    CleanupReport plan = admin.planCleanup(Retention.keepingLast(2));
    assertThat(stored(store)).isEqualTo(filesOf(store, first, second, third, waiting));
    assertThat(admin.cleanup(Retention.keepingLast(2))).isEqualTo(plan);
    assertThat(stored(store)).isEqualTo(filesOf(store, second, third, waiting));
    admin.cleanup(Retention.keepingLast(0));
    assertThat(stored(store)).isEqualTo(filesOf(store, third));
  }

  @Test
  void anAttemptThatEndsAfterItsBuildIsCleanedUp() {
    BuildRun run = BuildRun.begin(store, false);
    run.finish(Builds.write(run, SCHEMA, 2));
    run.publish();
    run.close();
    Builds.attempt(run, 1);

    assertThat(admin.cleanup().removed())
        .containsExactly(new Removal(run.id(), Reason.LEFTOVERS, 2, Builds.SHARD_BYTES));
    assertThat(stored(store)).isEqualTo(filesOf(store, run.id()));
  }

  @Test
  void aLostPointerLosesNoSnapshot() {
    String snapshot = publish(store);
    store.storage().delete(List.of("_CURRENT"));
    cleanupAfter(Duration.ofDays(30), store, Retention.DEFAULT);
    admin.publish(admin.history().get(0).snapshot());
    assertThat(Builds.readCurrent(store)).isEqualTo(snapshot);
  }
}
