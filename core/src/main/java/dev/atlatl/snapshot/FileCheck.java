package dev.atlatl.snapshot;

import dev.atlatl.CorruptIndexException;
import dev.atlatl.storage.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Takes the length and checksum of files, and compares them with a manifest's. */
final class FileCheck {
  private static final int BUFFER_BYTES = 128 << 10;

  private FileCheck() {}

  static StoredFile describe(String path, byte[] bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return new StoredFile(path, bytes.length, crc.getValue());
  }

  static StoredFile describe(String path, Path file) {
    CRC32C crc = new CRC32C();
    byte[] buffer = new byte[BUFFER_BYTES];
    long length = 0;
    try (InputStream in = Files.newInputStream(file)) {
      for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
        crc.update(buffer, 0, read);
        length += read;
      }
    } catch (IOException e) {
      throw Folders.failure("read", file, e);
    }
    return new StoredFile(path, length, crc.getValue());
  }

  /** Checks a file of the index: where it lies, or after downloading it if a copy is asked for. */
  static void fetch(SnapshotStore store, StoredFile file, @Nullable Path copy) {
    Path local = copy == null ? store.storage().localPath(file.path()).orElseThrow() : copy;
    String name = store.name(file.path());
    if (copy != null) {
      Folders.create(Objects.requireNonNull(copy.getParent()));
    }
    if (copy == null ? Files.notExists(local) : !store.storage().download(file.path(), copy)) {
      throw missing(name);
    }
    compare(file, describe(file.path(), local), name);
  }

  static void compare(StoredFile expected, StoredFile found, String name) {
    compareLength(expected, found.bytes(), name);
    if (found.crc32c() != expected.crc32c()) {
      throw corrupt(name, "is damaged: its checksum does not match the manifest's");
    }
  }

  static void compareLength(StoredFile expected, long bytes, String name) {
    if (bytes != expected.bytes()) {
      throw corrupt(name, "is damaged: it has " + bytes + " bytes, not " + expected.bytes());
    }
  }

  static CorruptIndexException missing(String name) {
    return corrupt(name, "is missing");
  }

  static CorruptIndexException corrupt(String name, String problem) {
    return new CorruptIndexException(
        name + " " + problem + ". Restore it, use another snapshot, or build the index again.");
  }
}
