package dev.atlatl.storage;

import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs blocking storage calls side by side, which the common pool is too small for. */
public final class Parallel {
  private static final int WIDTH = 8;
  private static final Executor THREADS =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "atlatl-storage");
            thread.setDaemon(true);
            return thread;
          });

  private Parallel() {}

  public static <T> void forEach(List<T> items, Consumer<T> call) {
    map(
        items,
        item -> {
          call.accept(item);
          return item;
        });
  }

  public static <T, R> List<R> map(List<T> items, Function<T, R> call) {
    return map(items, WIDTH, call);
  }

  /** Keeps the order. After a failure it starts no more calls, awaits the others, and throws it. */
  public static <T, R> List<R> map(List<T> items, int width, Function<T, R> call) {
    AtomicReferenceArray<R> results = new AtomicReferenceArray<>(items.size());
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    AtomicInteger next = new AtomicInteger();
    Runnable worker =
        () -> {
          try {
            int i;
            while (failure.get() == null && (i = next.getAndIncrement()) < items.size()) {
              results.set(i, call.apply(items.get(i)));
            }
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          }
        };
    // A future's join could run another search on this thread, in the middle of the one that waits.
    Semaphore finished = new Semaphore(0);
    int others = Math.max(0, Math.min(width, items.size()) - 1);
    for (int i = 0; i < others; i++) {
      THREADS.execute(
          () -> {
            try {
              worker.run();
            } finally {
              finished.release();
            }
          });
    }
    worker.run();
    finished.acquireUninterruptibly(others);
    if (failure.get() instanceof Error error) {
      throw error;
    }
    if (failure.get() instanceof RuntimeException exception) {
      throw exception;
    }
    return IntStream.range(0, items.size()).mapToObj(results::get).toList();
  }
}
