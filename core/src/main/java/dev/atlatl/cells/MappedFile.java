package dev.atlatl.cells;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** A little-endian file of any size in memory outside the heap. Reading it after close is fatal. */
final class MappedFile implements Closeable {
  /** A buffer holds at most 2 GB. Chunks overlap, so that no vector or number is cut. */
  private static final int CHUNK_BITS = 30;

  private static final int CHUNK = 1 << CHUNK_BITS;
  private static final int OVERLAP = 1 << 20;

  private final long size;
  private final ByteBuffer[] chunks;
  private final FloatBuffer[] floats;
  private final Unmapper unmapper = new Unmapper();

  MappedFile(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      size = channel.size();
      chunks = new ByteBuffer[(int) (size >> CHUNK_BITS) + 1];
      floats = new FloatBuffer[chunks.length];
      for (int i = 0; i < chunks.length; i++) {
        long start = (long) i * CHUNK;
        chunks[i] =
            unmapper
                .map(channel, start, Math.min(size - start, CHUNK + OVERLAP))
                .order(ByteOrder.LITTLE_ENDIAN);
        floats[i] = chunks[i].asFloatBuffer();
      }
    }
  }

  long size() {
    return size;
  }

  int getInt(long position) {
    return chunks[chunk(position)].getInt(within(position));
  }

  long getLong(long position) {
    return chunks[chunk(position)].getLong(within(position));
  }

  /** The position is a multiple of four. */
  void get(long position, float[] into) {
    floats[chunk(position)].get(within(position) / Float.BYTES, into);
  }

  /** The array is no longer than a vector. */
  void get(long position, byte[] into) {
    chunks[chunk(position)].get(within(position), into);
  }

  /** The span is no longer than a vector. */
  void announce(long position, int length, Prefetch prefetch) {
    prefetch.add(chunks[chunk(position)], within(position), length);
  }

  byte[] getBytes(long position, int length) {
    byte[] bytes = new byte[length];
    for (int done = 0; done < length; ) {
      long at = position + done;
      int part = Math.min(length - done, CHUNK - within(at));
      chunks[chunk(at)].get(within(at), bytes, done, part);
      done += part;
    }
    return bytes;
  }

  @Override
  public void close() {
    unmapper.unmapAll();
  }

  private static int chunk(long position) {
    return (int) (position >> CHUNK_BITS);
  }

  private static int within(long position) {
    return (int) position & (CHUNK - 1);
  }
}
