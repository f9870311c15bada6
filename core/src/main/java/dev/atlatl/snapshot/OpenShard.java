package dev.atlatl.snapshot;

import java.io.Closeable;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A backend's open shard and the count of its users. Once retired it takes no new users, and the
 * last one to leave closes it.
 *
 * <p>A user counts itself and then reads {@code retired}; a retirer sets it and then reads the
 * counts. So one of them sees the other. Threads count in separate cache lines.
 */
final class OpenShard<T extends Closeable> {
  private static final int STRIPES = 32;
  private static final int INTS_PER_STRIPE = 32;

  private final T value;
  private final DiskCache.@Nullable Space space;
  private final Consumer<OpenShard<T>> whenClosed;
  private final AtomicIntegerArray users = new AtomicIntegerArray((STRIPES + 1) * INTS_PER_STRIPE);
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile boolean retired;

  OpenShard(T value, DiskCache.@Nullable Space space, Consumer<OpenShard<T>> whenClosed) {
    this.value = value;
    this.space = space;
    this.whenClosed = whenClosed;
  }

  /** The calling thread's counter. The first line is left to the array's header. */
  @SuppressWarnings("deprecation") // threadId() needs JDK 19.
  static int counter() {
    return (((int) Thread.currentThread().getId() & (STRIPES - 1)) + 1) * INTS_PER_STRIPE;
  }

  T value() {
    return value;
  }

  boolean enter(int counter) {
    users.getAndIncrement(counter);
    if (retired) {
      leave(counter);
      return false;
    }
    return true;
  }

  void leave(int counter) {
    users.getAndDecrement(counter);
    if (retired) {
      closeIfIdle();
    } else if (space != null) {
      space.used();
    }
  }

  void retire() {
    retired = true;
    closeIfIdle();
  }

  boolean isRetired() {
    return retired;
  }

  boolean isIdle() {
    for (int counter = INTS_PER_STRIPE; counter < users.length(); counter += INTS_PER_STRIPE) {
      if (users.get(counter) != 0) {
        return false;
      }
    }
    return true;
  }

  private void closeIfIdle() {
    if (isIdle() && closed.compareAndSet(false, true)) {
      whenClosed.accept(this);
      try (space) {
        value.close();
      } catch (IOException | RuntimeException e) {
        // Not the fault of the search that happened to come last.
        LoggerFactory.getLogger(OpenShard.class).warn("Cannot close a shard", e);
      }
    }
  }
}
