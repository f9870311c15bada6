package dev.atlatl.cells;

import dev.atlatl.AtlatlException;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.CRC32C;

/** A file of named sections: magic and version, the sections, then their table. */
final class SectionFile implements Closeable {
  /** "ATLCELLS" as a little-endian number. */
  static final long MAGIC = 0x534C4C45434C5441L;

  static final int VERSION = 3;
  static final int FOOTER_BYTES = Long.BYTES + Integer.BYTES;

  private record Section(long start, long length, int checksum) {}

  final MappedFile bytes;
  private final Path path;
  private final Map<String, Section> sections = new HashMap<>();

  SectionFile(Path path) throws IOException {
    this.path = path;
    bytes = new MappedFile(path);
    try {
      readTable();
    } catch (IOException | RuntimeException e) {
      close();
      throw e;
    }
  }

  boolean has(String name) {
    return sections.containsKey(name);
  }

  int sectionCount() {
    return sections.size();
  }

  /** Where a section starts in {@link #bytes}. */
  long start(String name) {
    return section(name).start;
  }

  /** Copies a section to the heap, and checks it. */
  ByteBuffer read(String name) {
    return ByteBuffer.wrap(read(section(name))).order(ByteOrder.LITTLE_ENDIAN);
  }

  private byte[] read(Section section) {
    byte[] content = bytes.getBytes(section.start, Math.toIntExact(section.length));
    CRC32C checksum = new CRC32C();
    checksum.update(content);
    if ((int) checksum.getValue() != section.checksum) {
      throw damaged("a checksum does not match");
    }
    return content;
  }

  @Override
  public void close() {
    bytes.close();
  }

  private void readTable() throws IOException {
    if (bytes.getLong(0) != MAGIC || bytes.getInt(Long.BYTES) > VERSION) {
      throw new AtlatlException(
          path
              + " is no cells file of format version "
              + VERSION
              + " or older. Upgrade Atlatl, or build the index again.");
    }
    long footer = bytes.size() - FOOTER_BYTES;
    long start = bytes.getLong(footer);
    byte[] table = read(new Section(start, footer - start, bytes.getInt(footer + Long.BYTES)));
    for (var in = new DataInputStream(new ByteArrayInputStream(table)); in.available() > 0; ) {
      sections.put(in.readUTF(), new Section(in.readLong(), in.readLong(), in.readInt()));
    }
  }

  private Section section(String name) {
    Section section = sections.get(name);
    if (section == null) {
      throw damaged("it has no section " + name);
    }
    return section;
  }

  private AtlatlException damaged(String cause) {
    return new AtlatlException(
        path + " is damaged: " + cause + ". Roll back, or build the index again.");
  }
}
