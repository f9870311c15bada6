package dev.atlatl.snapshot;

import java.io.Closeable;

/** Keeps a shard open until it is closed. For one thread at a time. */
public final class Lease<T extends Closeable> implements AutoCloseable {
  private final OpenShard<T> shard;
  private final int counter;
  private boolean closed;

  Lease(OpenShard<T> shard, int counter) {
    this.shard = shard;
    this.counter = counter;
  }

  public T get() {
    if (closed) {
      throw new IllegalStateException("The lease is closed");
    }
    return shard.value();
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      shard.leave(counter);
    }
  }
}
