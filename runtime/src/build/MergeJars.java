import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * Adds the first jar's entries to the second, as they are. The shade plugin would spend most of a
 * minute compressing Lance's 500 MB of native code again.
 */
final class MergeJars {
  private MergeJars() {}

  public static void main(String[] arguments) throws IOException {
    Path target = Path.of(arguments[1]);
    Path merged = Files.copy(Path.of(arguments[0]), Path.of(target + ".part"), REPLACE_EXISTING);
    try (FileSystem from = FileSystems.newFileSystem(target);
        FileSystem to = FileSystems.newFileSystem(merged);
        Stream<Path> entries = Files.walk(from.getPath("/"))) {
      for (Path entry : entries.filter(Files::isRegularFile).toList()) {
        Path copy = to.getPath(entry.toString());
        Files.createDirectories(copy.getParent());
        Files.copy(entry, copy, REPLACE_EXISTING);
      }
    }
    Files.move(merged, target, REPLACE_EXISTING);
  }
}
