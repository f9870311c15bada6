package dev.atlatl.cells;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.util.ArrayList;
import java.util.List;

/**
 * Maps files so that they can be unmapped at once. Left to the garbage collector, a replaced
 * snapshot would hold its memory and disk for as long as the heap has room.
 */
final class Unmapper {
  private static final boolean HAS_ARENAS = Runtime.version().feature() >= 22;

  private final List<AutoCloseable> mappings = new ArrayList<>();

  ByteBuffer map(FileChannel channel, long start, long length) throws IOException {
    try {
      return HAS_ARENAS
          ? mapInArena(channel, start, length)
          : mapWithCleaner(channel, start, length);
    } catch (InvocationTargetException e) {
      throw new IOException(e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This JDK cannot unmap files", e);
    }
  }

  void unmapAll() {
    try {
      while (!mappings.isEmpty()) {
        mappings.remove(mappings.size() - 1).close();
      }
    } catch (Exception e) {
      throw new IllegalStateException("Could not unmap a shard", e);
    }
  }

  private ByteBuffer mapInArena(FileChannel channel, long start, long length)
      throws ReflectiveOperationException {
    Class<?> arenas = Class.forName("java.lang.foreign.Arena");
    Object arena = arenas.getMethod("ofShared").invoke(null);
    mappings.add((AutoCloseable) arena);
    Object segment =
        FileChannel.class
            .getMethod("map", MapMode.class, long.class, long.class, arenas)
            .invoke(channel, MapMode.READ_ONLY, start, length, arena);
    return (ByteBuffer)
        Class.forName("java.lang.foreign.MemorySegment").getMethod("asByteBuffer").invoke(segment);
  }

  private ByteBuffer mapWithCleaner(FileChannel channel, long start, long length)
      throws IOException, ReflectiveOperationException {
    Field instance = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    Object unsafe = instance.get(null);
    ByteBuffer buffer = channel.map(MapMode.READ_ONLY, start, length);
    mappings.add(
        () ->
            unsafe.getClass().getMethod("invokeCleaner", ByteBuffer.class).invoke(unsafe, buffer));
    return buffer;
  }
}
