package dev.atlatl.lance;

import dev.atlatl.storage.Parallel;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.memory.ArrowBuf;
import org.jspecify.annotations.Nullable;

/** Reads ranges of local files into one buffer, back to back. */
final class FileRanges {
  /** Small ranges share a read as far as it is cheaper to copy them than to ask again. */
  private static final int SHARED_BYTES = 64 << 10;

  private static final int SKIPPED_BYTES = 4 << 10;

  /** A read that takes longer than this, and than its copying, has waited for a disk. */
  private static final long DISK_NANOS = 50_000;

  private record Range(long from, int length, long target) {}

  /** One read. */
  private static final class Stretch {
    final Path file;
    final long from;
    final List<Range> ranges = new ArrayList<>();
    int length;

    Stretch(Path file, long from) {
      this.file = file;
      this.from = from;
    }

    boolean takes(Path itsFile, long start, int bytes) {
      return start >= from
          && start <= from + length + SKIPPED_BYTES
          && start + bytes <= from + SHARED_BYTES
          && length <= SHARED_BYTES
          && itsFile.equals(file);
    }
  }

  private final List<Stretch> stretches = new ArrayList<>();
  private long bytes;

  void add(Path file, long from, int length) {
    if (stretches.isEmpty() || !stretches.get(stretches.size() - 1).takes(file, from, length)) {
      stretches.add(new Stretch(file, from));
    }
    Stretch last = stretches.get(stretches.size() - 1);
    last.ranges.add(new Range(from, length, bytes));
    last.length = Math.max(last.length, (int) (from + length - last.from));
    bytes += length;
  }

  long bytes() {
    return bytes;
  }

  void readInto(ArrowBuf target) {
    readInto(target, DISK_NANOS);
  }

  /**
   * From the page cache, one thread reads fastest. After the first wait for a disk, the other reads
   * overlap.
   */
  void readInto(ArrowBuf target, long diskNanos) {
    int done = 0;
    try (Reader reader = new Reader(target)) {
      for (boolean waited = false; done < stretches.size() && !waited; done++) {
        long start = System.nanoTime();
        reader.read(stretches.get(done));
        waited = System.nanoTime() - start - stretches.get(done).length / 2 > diskNanos;
      }
    }
    Parallel.forEach(
        stretches.subList(done, stretches.size()),
        stretch -> {
          try (Reader reader = new Reader(target)) {
            reader.read(stretch);
          }
        });
  }

  /** Keeps the last file open. */
  private static final class Reader implements AutoCloseable {
    private final ArrowBuf target;
    private @Nullable Path file;
    private @Nullable FileChannel channel;

    Reader(ArrowBuf target) {
      this.target = target;
    }

    void read(Stretch stretch) {
      if (stretch.ranges.size() == 1) {
        fill(stretch, target.nioBuffer(stretch.ranges.get(0).target, stretch.length));
        return;
      }
      try (ArrowBuf shared = Memory.ALLOCATOR.buffer(stretch.length)) {
        fill(stretch, shared.nioBuffer(0, stretch.length));
        for (Range range : stretch.ranges) {
          target.setBytes(range.target, shared, range.from - stretch.from, range.length);
        }
      }
    }

    private void fill(Stretch stretch, ByteBuffer buffer) {
      try {
        if (!stretch.file.equals(file)) {
          close();
          channel = FileChannel.open(stretch.file);
          file = stretch.file;
        }
        while (buffer.hasRemaining()) {
          if (Objects.requireNonNull(channel).read(buffer, stretch.from + buffer.position()) < 0) {
            throw new EOFException(file + " is cut off.");
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void close() {
      try {
        if (channel != null) {
          channel.close();
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
