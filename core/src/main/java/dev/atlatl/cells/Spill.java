package dev.atlatl.cells;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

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
    try (InputStream in = readOnce()) {
      in.transferTo(file);
    }
    file.endSection(section);
  }

  /** Ends the writing. Closing the stream deletes the file. */
  InputStream readOnce() throws IOException {
    out.close();
    return Files.newInputStream(path, StandardOpenOption.DELETE_ON_CLOSE);
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
