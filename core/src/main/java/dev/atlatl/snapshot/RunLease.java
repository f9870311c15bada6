package dev.atlatl.snapshot;

import dev.atlatl.CorruptIndexException;
import dev.atlatl.StorageException;
import dev.atlatl.UnsupportedFormatException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/**
 * Tells cleanup that a build is alive. Only progress depends on it and on clocks: a run that is
 * cleaned away by mistake is retired first, and so is never published.
 */
final class RunLease implements AutoCloseable {
  static final Duration TERM = Duration.ofMinutes(2);
  static final Duration RENEWAL = Duration.ofSeconds(15);

  private static final JsonFile<Term> JSON = new JsonFile<>("atlatl-lease", Term.class);

  record Term(Instant expiresAt, LocalProcess holder) {}

  private final SnapshotStore store;
  private final String path;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          task -> {
            Thread thread = new Thread(task, "atlatl-lease");
            thread.setDaemon(true);
            return thread;
          });
  private boolean closed;

  @SuppressWarnings("FutureReturnValueIgnored") // Closing the timer ends it.
  RunLease(SnapshotStore store, String run, Duration renewal) {
    this.store = store;
    this.path = Layout.lease(run);
    write();
    timer.scheduleWithFixedDelay(
        this::renew, renewal.toMillis(), renewal.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** When a run's lease ends or ended, if it has one. */
  static Optional<Instant> expiry(SnapshotStore store, String run) {
    String path = Layout.lease(run);
    try {
      return store
          .storage()
          .read(path)
          .map(content -> JSON.decode(content.bytes(), store.name(path)))
          .map(term -> term.holder.isGone() ? Instant.EPOCH : term.expiresAt);
    } catch (CorruptIndexException | UnsupportedFormatException unreadable) {
      return store.storage().list(Layout.leaseFolder(run)).stream()
          .map(file -> file.modified().plus(TERM))
          .max(Instant::compareTo);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    timer.shutdown();
    store.storage().delete(List.of(path));
  }

  private synchronized void renew() {
    try {
      if (!closed) {
        write();
      }
    } catch (StorageException e) {
      LoggerFactory.getLogger(RunLease.class)
          .warn("Will renew the lease later. {}", e.getMessage());
    }
  }

  private void write() {
    store
        .storage()
        .write(path, JSON.encode(new Term(store.now().plus(TERM), LocalProcess.CURRENT)));
  }
}
