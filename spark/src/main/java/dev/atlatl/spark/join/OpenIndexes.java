package dev.atlatl.spark.join;

import dev.atlatl.search.LiveSnapshot;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The snapshots that are open in this JVM. Tasks share one, and it closes after the last. */
final class OpenIndexes {
  /** The part of a task that may search any shard. */
  static final int WHOLE = -1;

  private static final Map<Key, Shared> OPEN = new ConcurrentHashMap<>();

  /** Each group of shards has a reader of its own, so that closing it lets go of those shards. */
  private record Key(PinnedIndex.Address address, int part) {}

  /** Its counts change only inside the map's atomic updates. */
  private static final class Shared {
    final LiveSnapshot snapshot;
    int users;
    long uses;

    Shared(PinnedIndex.Address address) {
      snapshot = new LiveSnapshot(address.store(), store -> store.manifest(address.snapshot()));
    }
  }

  /** One use of an open snapshot. */
  static final class Lease implements AutoCloseable {
    private final Key key;
    private final Duration keepOpen;
    private final Shared shared;
    private long lastUse;

    private Lease(Key key, Duration keepOpen) {
      this.key = key;
      this.keepOpen = keepOpen;
      shared =
          OPEN.compute(
              key,
              (unused, known) -> {
                Shared open = known == null ? new Shared(key.address) : known;
                open.users++;
                open.uses++;
                return open;
              });
    }

    LiveSnapshot snapshot() {
      return shared.snapshot;
    }

    @Override
    public void close() {
      OPEN.computeIfPresent(
          key,
          (unused, open) -> {
            shared.users--;
            lastUse = ++shared.uses;
            return open;
          });
      if (keepOpen.isZero()) {
        closeIfUnused();
      } else {
        CompletableFuture.delayedExecutor(keepOpen.toMillis(), TimeUnit.MILLISECONDS)
            .execute(this::closeIfUnused);
      }
    }

    private void closeIfUnused() {
      OPEN.computeIfPresent(
          key, (unused, open) -> open == shared && open.uses == lastUse ? ifInUse(open) : open);
    }
  }

  private OpenIndexes() {}

  /** The snapshot stays open for the given time after its last lease. */
  static Lease lease(PinnedIndex.Address address, int part, Duration keepOpen) {
    return new Lease(new Key(address, part), keepOpen);
  }

  /** Closes at once what is only kept open at this location. */
  static void closeIdle(String location) {
    OPEN.keySet().stream()
        .filter(key -> key.address.location().equals(location))
        .forEach(key -> OPEN.computeIfPresent(key, (unused, open) -> ifInUse(open)));
  }

  static long count(String location) {
    return OPEN.keySet().stream().filter(key -> key.address.location().equals(location)).count();
  }

  /** Else it is closed. */
  private static @Nullable Shared ifInUse(Shared open) {
    if (open.users > 0) {
      return open;
    }
    open.snapshot.close();
    return null;
  }
}
