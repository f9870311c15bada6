package dev.atlatl.cli;

import dev.atlatl.AtlatlException;
import dev.atlatl.storage.Locations;
import dev.atlatl.storage.Storage;
import dev.atlatl.storage.StorageOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Files that an option names, such as queries and centroids, which are read whole. */
final class SmallFiles {
  private SmallFiles() {}

  /** From disk, from S3, or for "-" from standard input. */
  static byte[] read(String location, StorageOptions options) throws IOException {
    if (location.equals("-")) {
      return System.in.readAllBytes();
    }
    String path = Locations.normalize(location);
    if (Locations.isLocal(path)) {
      if (Files.isDirectory(Path.of(path))) {
        throw new AtlatlException(location + " is a folder. Give one file.");
      }
      return Files.readAllBytes(Path.of(path));
    }
    int slash = path.lastIndexOf('/');
    try (Storage folder = Storage.open(path.substring(0, slash), options)) {
      return folder
          .read(path.substring(slash + 1))
          .orElseThrow(() -> new AtlatlException(location + " does not exist."))
          .bytes();
    }
  }
}
