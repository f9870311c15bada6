package dev.atlatl.lance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.apache.arrow.memory.ArrowBuf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test runs as if every read waited for a disk, and as if none did. */
class FileRangesTest {
  private static final int FILE_BYTES = 1 << 20;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(longs = {Long.MIN_VALUE, Long.MAX_VALUE})
  void readsRangesThatOverlapTouchOrLieApart(long diskNanos) throws IOException {
    Random random = new Random(1);
    byte[][] contents = new byte[2][FILE_BYTES];
    for (int file = 0; file < contents.length; file++) {
      random.nextBytes(contents[file]);
      Files.write(folder.resolve("file" + file), contents[file]);
    }
    FileRanges ranges = new FileRanges();
    ByteArrayOutputStream expected = new ByteArrayOutputStream();
    for (int i = 0, file = 0, end = 0; i < 2000; i++) {
      file = random.nextInt(20) == 0 ? 1 - file : file;
      int length = random.nextInt(1 << random.nextInt(18));
      int from = Math.floorMod(end - 8 + random.nextInt(1 << random.nextInt(14)), FILE_BYTES / 2);
      ranges.add(folder.resolve("file" + file), from, length);
      expected.write(contents[file], from, length);
      end = from + length;
    }

    assertThat(read(ranges, diskNanos)).isEqualTo(expected.toByteArray());
  }

  @ParameterizedTest
  @ValueSource(longs = {Long.MIN_VALUE, Long.MAX_VALUE})
  void namesAFileThatIsCutOff(long diskNanos) throws IOException {
    Path file = Files.write(folder.resolve("short"), new byte[10_000]);
    FileRanges ranges = new FileRanges();
    ranges.add(file, 0, 10);
    ranges.add(file, 9_980, 10);
    ranges.add(file, 9_995, 10);
    long before = Memory.ALLOCATOR.getAllocatedMemory();

    assertThatThrownBy(() -> read(ranges, diskNanos)).hasMessageContaining("short is cut off");
    assertThat(Memory.ALLOCATOR.getAllocatedMemory()).isEqualTo(before);
  }

  private static byte[] read(FileRanges ranges, long diskNanos) {
    try (ArrowBuf target = Memory.ALLOCATOR.buffer(ranges.bytes())) {
      ranges.readInto(target, diskNanos);
      byte[] bytes = new byte[(int) ranges.bytes()];
      target.getBytes(0, bytes);
      return bytes;
    }
  }
}
