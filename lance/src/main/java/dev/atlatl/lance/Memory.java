package dev.atlatl.lance;

import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** The off-heap memory that holds this JVM's Arrow batches. */
public final class Memory {
  public static final BufferAllocator ALLOCATOR = new RootAllocator();

  private Memory() {}
}
