package dev.atlatl.cli;

import dev.atlatl.AtlatlException;
import dev.atlatl.storage.Locations;
import dev.atlatl.storage.Storage;
import dev.atlatl.storage.StorageOptions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Files that an option names, such as queries and centroids. */
final class InputFiles {
  private InputFiles() {}

  /** From disk, from S3, or for "-" from standard input. */
  static InputStream open(String location, StorageOptions options) throws IOException {
    if (location.equals("-")) {
      return System.in;
    }
    String path = Locations.normalize(location);
    if (Locations.isLocal(path)) {
      if (Files.isDirectory(Path.of(path))) {
        throw new AtlatlException(location + " is a folder. Give one file.");
      }
      return Files.newInputStream(Path.of(path));
    }
    int slash = path.lastIndexOf('/');
    try (Storage folder = Storage.open(path.substring(0, slash), options)) {
      return new ByteArrayInputStream(
          folder
              .read(path.substring(slash + 1))
              .orElseThrow(() -> new AtlatlException(location + " does not exist."))
              .bytes());
    }
  }
}
