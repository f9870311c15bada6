package dev.atlatl.snapshot;

import static dev.atlatl.snapshot.Builds.SCHEMA;
import static dev.atlatl.snapshot.Builds.cleanupAfter;
import static dev.atlatl.snapshot.Builds.filesOf;
import static dev.atlatl.snapshot.Builds.publish;
import static dev.atlatl.snapshot.Builds.readCurrent;
import static dev.atlatl.snapshot.Builds.stored;
import static dev.atlatl.snapshot.PublishingContract.NOTHING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.atlatl.AtlatlException;
import dev.atlatl.PublishCurrentException;
import dev.atlatl.PublishManifestException;
import dev.atlatl.PublishRefusedException;
import dev.atlatl.ShardCoverageException;
import dev.atlatl.storage.StorageOptions;
import dev.atlatl.testing.FaultyStorage;
import dev.atlatl.testing.FaultyStorage.Call;
import dev.atlatl.testing.FaultyStorage.Fault;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultsTest {
  private FaultyStorage faults;
  private SnapshotStore store;
  private SnapshotStore faulty;

  @BeforeEach
  void open(@TempDir Path temp) {
    store = SnapshotStore.open(temp.toString(), StorageOptions.NONE);
    faults = FaultyStorage.remoteOver(temp.toString());
    faulty = SnapshotStore.open(faults.location(), StorageOptions.NONE);
    publish(store);
  }

  @AfterEach
  void close() {
    faults.close();
  }

  /** When no call works after the fault, the build is as good as killed there. */
  @ParameterizedTest
  @CsvSource({"FAIL, NONE", "LOSE_REPLY, NONE", "FAIL, FAIL", "LOSE_REPLY, FAIL"})
  void whicheverCallOfABuildFailsReadersSeeOneWholeSnapshot(Fault fault, Fault afterwards) {
    faults.afterEach(call -> readCurrent(store));
    publish(faulty);
    List<Call> calls = faults.calls();
    assertThat(calls).extracting(Call::method).contains("write", "upload", "swap", "delete");

    for (int number = 0; number < calls.size(); number++) {
      String old = readCurrent(store);
      faults.inject(at(number, fault, afterwards));
      Throwable failure = catchThrowable(() -> publish(faulty));

      if (failure instanceof PublishCurrentException unknown) {
        assertThat(afterwards).as("a single fault is overcome").isEqualTo(Fault.FAIL);
        new Publisher(store).publish(unknown.snapshot(), false);
        assertThat(readCurrent(store)).isEqualTo(unknown.snapshot());
      } else if (failure != null) {
        assertThat(failure).isInstanceOf(AtlatlException.class);
        assertThat(readCurrent(store)).isEqualTo(old);
      } else {
        assertThat(readCurrent(store)).isNotEqualTo(old);
      }
      cleanupAfter(RunLease.TERM, store, NOTHING);
      assertThat(stored(store)).isEqualTo(filesOf(store, readCurrent(store)));
    }
  }

  @ParameterizedTest
  @CsvSource({"FAIL", "LOSE_REPLY"})
  void whereverACleanupDiesWhatIsListedIsWholeAndTheNextOneFinishes(Fault fault) {
    for (int number = 0; ; number++) {
      String current = publish(store);
      faults.inject(at(number, fault, Fault.FAIL));
      if (catchThrowable(() -> new Cleanup(faulty, NOTHING).run()) == null) {
        assertThat(number).isGreaterThan(10);
        return;
      }
      assertThat(HistoryEntry.allOf(store))
          .allMatch(entry -> Verification.of(store, entry.manifest()).ok());
      new Cleanup(store, NOTHING).run();
      assertThat(stored(store)).isEqualTo(filesOf(store, current));
    }
  }

  @Test
  void aManifestThatCannotBeWrittenPublishesNothing() {
    String old = readCurrent(store);
    faults.inject(
        call ->
            call.method().equals("write") && call.path().endsWith("/manifest")
                ? Fault.FAIL
                : Fault.NONE);
    assertThatThrownBy(() -> publish(faulty)).isInstanceOf(PublishManifestException.class);
    assertThat(stored(store)).isEqualTo(filesOf(store, old));
  }

  @Test
  void aWinnerWithoutAReplyFindsOutThoughItWasReplacedAndCleanedAway() {
    faults.inject(call -> isSwap(call) ? Fault.LOSE_REPLY : Fault.NONE);
    faults.afterEach(
        call -> {
          if (isSwap(call)) {
            publish(store);
            cleanupAfter(RunLease.TERM, store, NOTHING);
          }
        });
    String won = publish(faulty);
    assertThat(readCurrent(store)).isNotEqualTo(won);
  }

  @Test
  void aRollbackWithoutAReplyGoesBackOnlyOnce() {
    String second = publish(store);
    publish(store);
    faults.inject(call -> isSwap(call) ? Fault.LOSE_REPLY : Fault.NONE);
    new Publisher(faulty).rollback(null);
    assertThat(readCurrent(store)).isEqualTo(second);
  }

  @Test
  void aRollbackThatBeatsCleanupSavesItsSnapshot() {
    String first = readCurrent(store);
    publish(store);
    onceBefore(FaultsTest::isSwap, () -> new Publisher(store).rollback(null));
    new Cleanup(faulty, NOTHING).run();
    assertThat(readCurrent(store)).isEqualTo(first);
  }

  @Test
  void aCleanupThatBeatsARollbackStopsIt() {
    String second = publish(store);
    onceBefore(FaultsTest::isSwap, () -> new Cleanup(store, NOTHING).run());
    assertThatThrownBy(() -> new Publisher(faulty).rollback(null))
        .isInstanceOf(PublishRefusedException.class);
    assertThat(readCurrent(store)).isEqualTo(second);
  }

  @Test
  void aBuildThatEndsAtAnyStepOfACleanupKeepsItsSnapshot() {
    for (int number = 0; number < 12; number++) {
      BuildRun run = BuildRun.begin(store, false);
      Manifest manifest = Builds.write(run, SCHEMA, 1);
      int step = number;
      onceBefore(
          call -> call.number() == step,
          () -> {
            run.finish(manifest);
            run.close();
          });
      new Cleanup(faulty, Retention.DEFAULT).run();
      assertThat(Verification.of(store, manifest).problems()).isEmpty();
      run.close();
    }
  }

  @Test
  void aReaderWhoseSnapshotIsCleanedAwayAsItOpensGetsTheNextOne() {
    onceBefore(
        call -> call.path().endsWith("/manifest"),
        () -> {
          publish(store);
          new Cleanup(store, NOTHING).run();
        });
    assertThat(faulty.current()).isEqualTo(store.current());
  }

  @Test
  void filesThatTheDriverCannotSeeAreNotPublished() {
    try (BuildRun run = BuildRun.begin(store, false)) {
      Manifest manifest = Builds.write(run, SCHEMA, 2);
      store.storage().delete(List.of(manifest.files().get(3).path()));
      assertThatThrownBy(() -> run.finish(manifest))
          .isInstanceOf(ShardCoverageException.class)
          .hasMessageContainingAll(manifest.files().get(3).path(), "disk that all machines share");
    }
  }

  @Test
  void aLeaseIsRenewedAlsoAfterAFailedRenewal() throws InterruptedException {
    String run = Layout.newRun(store.now());
    CountDownLatch writes = new CountDownLatch(3);
    faults.inject(call -> call.number() == 1 ? Fault.FAIL : Fault.NONE);
    faults.afterEach(call -> writes.countDown());
    RunLease lease = new RunLease(faulty, run, Duration.ofMillis(5));
    assertThat(writes.await(1, TimeUnit.MINUTES)).isTrue();
    lease.close();
    assertThat(RunLease.expiry(store, run)).isEmpty();
  }

  private void onceBefore(Predicate<Call> step, Runnable action) {
    AtomicBoolean done = new AtomicBoolean();
    faults.inject(
        call -> {
          if (step.test(call) && !done.getAndSet(true)) {
            action.run();
          }
          return Fault.NONE;
        });
  }

  private static Function<Call, Fault> at(int number, Fault fault, Fault afterwards) {
    return call ->
        call.number() < number ? Fault.NONE : call.number() == number ? fault : afterwards;
  }

  private static boolean isSwap(Call call) {
    return call.method().equals("swap");
  }
}
