package dev.atlatl.search;

import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.SnapshotStore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** The snapshot that a reader answers from. A replaced one closes with its last search. */
public final class LiveSnapshot implements AutoCloseable {
  private final SnapshotStore store;

  /** The snapshots that are not closed yet; the store closes with the last. */
  private final AtomicInteger unclosed = new AtomicInteger();

  private volatile Counted current;
  private volatile boolean closed;

  /** Takes over the store, and closes it if the chosen snapshot does not open. */
  public LiveSnapshot(SnapshotStore store, Function<SnapshotStore, Manifest> choice) {
    this.store = store;
    try {
      current = new Counted(choice.apply(store));
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  public Manifest manifest() {
    return current.snapshot.manifest();
  }

  /** Runs the work on one snapshot, which stays open until it returns. */
  public <T> T with(Function<OpenSnapshot, T> work) {
    while (true) {
      requireOpen();
      Counted counted = current;
      if (counted.enter()) {
        try {
          return work.apply(counted.snapshot);
        } finally {
          counted.leave();
        }
      }
    }
  }

  /**
   * Moves to the store's current snapshot, and returns whether that is another. It first loads the
   * new one's shards, so that no search waits for them, and stays where it is if that fails.
   */
  public synchronized boolean refresh() {
    requireOpen();
    if (store.currentSnapshot().equals(manifest().snapshot())) {
      return false;
    }
    Counted next = new Counted(store.current());
    try {
      next.snapshot.preload();
    } catch (RuntimeException e) {
      next.leave();
      throw e;
    }
    Counted replaced = current;
    current = next;
    replaced.leave();
    return true;
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      current.leave();
    }
  }

  private void requireOpen() {
    if (closed) {
      throw new IllegalStateException("The reader of " + store.location() + " is closed");
    }
  }

  private final class Counted {
    final OpenSnapshot snapshot;

    /** Being current counts as one. */
    private final AtomicInteger users = new AtomicInteger(1);

    Counted(Manifest manifest) {
      snapshot = new OpenSnapshot(store, manifest);
      unclosed.incrementAndGet();
    }

    boolean enter() {
      return users.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
    }

    void leave() {
      if (users.decrementAndGet() == 0) {
        snapshot.close();
        if (unclosed.decrementAndGet() == 0) {
          store.close();
        }
      }
    }
  }
}
