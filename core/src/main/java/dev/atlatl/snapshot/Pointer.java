package dev.atlatl.snapshot;

import dev.atlatl.StorageException;
import dev.atlatl.storage.Storage;
import dev.atlatl.storage.Storage.Content;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code _CURRENT} and changes it by compare-and-swap.
 *
 * @param name of the file, for messages
 */
record Pointer(Storage storage, String name) {
  private static final int MAX_FAILURES = 3;
  private static final int MAX_TRIES = 30;

  Current read() {
    return decode(storage.read(Layout.CURRENT).orElse(null));
  }

  /**
   * Applies a change exactly once, and ends in one of three ways. It returns: the change is made.
   * The change throws on seeing what another writer did: it is not made, and never will be. A
   * {@link StorageException}: nobody can tell, so nothing that depends on it may be deleted.
   *
   * @param change may be called many times; it returns its argument to write nothing
   */
  void update(UnaryOperator<Current> change) {
    String token = UUID.randomUUID().toString().replace("-", "").substring(16);
    long firstTried = -1;
    int failures = 0;
    for (int tries = 0; tries < MAX_TRIES; tries++) {
      try {
        Content content = storage.read(Layout.CURRENT).orElse(null);
        Current found = decode(content);
        // Even a refusal proves nothing: it may answer the retry of a request that had succeeded.
        if (found.tokens().contains(token)) {
          return;
        }
        if (firstTried >= 0 && found.revision() - firstTried > Current.MAX_TOKENS) {
          break;
        }
        Current next = change.apply(found);
        if (next.equals(found)) {
          return;
        }
        firstTried = firstTried < 0 ? found.revision() : firstTried;
        if (storage.swap(Layout.CURRENT, content, Current.JSON.encode(next.signed(token)))) {
          return;
        }
      } catch (StorageException e) {
        if (++failures == MAX_FAILURES) {
          throw e;
        }
      }
      long millis = ThreadLocalRandom.current().nextLong(1 + 20L * tries);
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
    }
    throw new StorageException("Other writers keep changing " + name + ". Try again.", null);
  }

  private Current decode(@Nullable Content content) {
    return content == null ? Current.EMPTY : Current.JSON.decode(content.bytes(), name);
  }
}
