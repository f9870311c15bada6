package dev.atlatl.cells;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A section that waits in a file of its own while another is being written. */
final class Spill implements Closeable {
  final DataOutputStream out;
  private final String section;
  private final Path path;

  Spill(Path folder, String section) throws IOException {
    this.section = section;
    path = folder.resolve(section + ".spill");
    out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(path), 1 << 15));
  }

  void writeLong(long value) throws IOException {
    out.writeLong(Long.reverseBytes(value));
  }

  void moveTo(SectionWriter file) throws IOException {
    out.close();
    Files.copy(path, file);
    file.endSection(section);
    Files.delete(path);
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
