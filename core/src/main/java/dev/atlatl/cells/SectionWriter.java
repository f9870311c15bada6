package dev.atlatl.cells;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/** Writes a {@link SectionFile}, one section after another. */
final class SectionWriter extends OutputStream {
  private static final int BUFFER_BYTES = 1 << 21;
  private static final int ALIGNMENT = 64;

  private final FileChannel channel;
  private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
  private final ByteArrayOutputStream table = new ByteArrayOutputStream();
  private final CRC32C checksum = new CRC32C();
  private long position;
  private long sectionStart;

  SectionWriter(Path path) throws IOException {
    channel = FileChannel.open(path, CREATE_NEW, WRITE);
    write(
        littleEndian(Long.BYTES + Integer.BYTES)
            .putLong(SectionFile.MAGIC)
            .putInt(SectionFile.VERSION)
            .array());
    beginSection();
  }

  private static ByteBuffer littleEndian(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Where the open section starts in the file. */
  long sectionStart() {
    return sectionStart;
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b});
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    checksum.update(bytes, offset, length);
    position += length;
    for (int done = 0; done < length; ) {
      int part = Math.min(length - done, buffer.remaining());
      buffer.put(bytes, offset + done, part);
      done += part;
      if (!buffer.hasRemaining()) {
        flush();
      }
    }
  }

  /** Names what was written since the last section. */
  void endSection(String name) throws IOException {
    DataOutputStream entry = new DataOutputStream(table);
    entry.writeUTF(name);
    entry.writeLong(sectionStart);
    entry.writeLong(position - sectionStart);
    entry.writeInt((int) checksum.getValue());
    beginSection();
  }

  /** Ends the file with the table of sections, where it starts, and its checksum. */
  void finish() throws IOException {
    table.writeTo(this);
    write(
        littleEndian(SectionFile.FOOTER_BYTES)
            .putLong(sectionStart)
            .putInt((int) checksum.getValue())
            .array());
    flush();
  }

  @Override
  public void flush() throws IOException {
    for (buffer.flip(); buffer.hasRemaining(); ) {
      channel.write(buffer);
    }
    buffer.clear();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private void beginSection() throws IOException {
    write(new byte[(int) -position & (ALIGNMENT - 1)]);
    sectionStart = position;
    checksum.reset();
  }
}
