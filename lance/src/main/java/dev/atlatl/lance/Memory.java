package dev.atlatl.lance;

import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.lance.Dataset;
import org.lance.OpenDatasetBuilder;

/** The off-heap memory that holds this JVM's Arrow batches. */
public final class Memory {
  public static final BufferAllocator ALLOCATOR = new RootAllocator();

  // Every first call into Lance takes the allocator, so this runs before its library loads.
  static {
    DispatcherFailure.ignore();
  }

  private Memory() {}

  /** Use this, since {@code Dataset.open()} loads the library before it is given the allocator. */
  public static OpenDatasetBuilder openDataset() {
    return Dataset.open().allocator(ALLOCATOR);
  }
}
