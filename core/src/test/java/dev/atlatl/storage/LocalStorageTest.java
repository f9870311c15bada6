package dev.atlatl.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.StorageException;
import dev.atlatl.storage.Storage.Listed;
import dev.atlatl.testing.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class LocalStorageTest extends StorageContract {
  @Override
  String newLocation() {
    return temp.toString();
  }

  @Override
  StorageOptions options() {
    return StorageOptions.NONE;
  }

  @Test
  void swapsOfTwoProcessesLoseNoUpdate() throws Exception {
    storage.write("counter", bytes("0"));
    Process other = Jvm.start(List.of(), Counter.class, location);
    assertThat(other.getInputStream().read()).isNotNegative();

    Parallel.forEach(List.of(1, 2), thread -> count(location, options(), 50));

    assertThat(other.waitFor()).isZero();
    assertThat(text(storage, "counter")).isEqualTo("200");
  }

  @Test
  void readingCreatesNothing() {
    storage.read("file");
    storage.list("folder");
    assertThat(temp).isEmptyDirectory();
  }

  @Test
  void emptyFoldersAreListedAndGoWithTheirLastFile() throws IOException {
    storage.write("top/a/b/file", bytes("x"));
    Files.createDirectories(Path.of(location, "top/c/d"));
    List<String> paths = storage.list("top").stream().map(Listed::path).toList();
    assertThat(paths).containsExactlyInAnyOrder("top/a/b/file", "top/c/d/");

    storage.delete(paths);
    assertThat(Path.of(location, "top")).isEmptyDirectory();
  }

  @Test
  void onlyTheListedFolderItselfMayBeALink() throws IOException {
    Path elsewhere = Files.createDirectories(temp.resolve("elsewhere"));
    Path theirs = Files.createDirectories(temp.resolve("theirs"));
    Files.writeString(theirs.resolve("precious"), "x");
    Files.createSymbolicLink(Files.createDirectories(Path.of(location)).resolve("top"), elsewhere);
    Files.createSymbolicLink(elsewhere.resolve("link"), theirs);

    assertThat(storage.list("top")).extracting(Listed::path).containsExactly("top/link");
    storage.delete(List.of("top/link"));
    assertThat(theirs.resolve("precious")).exists();
  }

  @Test
  void aFileIsNoIndex() throws IOException {
    Path file = Files.writeString(temp.resolve("data.parquet"), "x");
    assertThatThrownBy(() -> Storage.open(file.toString(), options()))
        .isInstanceOf(ConfigValidationException.class)
        .hasMessageContaining("data.parquet is a file");
    assertThatThrownBy(() -> Storage.open(file + "/below", options()).write("a", bytes("x")))
        .isInstanceOf(StorageException.class)
        .hasMessageContaining("data.parquet");
  }

  static final class Counter {
    public static void main(String[] arguments) {
      count(arguments[0], StorageOptions.NONE, 1);
      System.out.println("counting");
      count(arguments[0], StorageOptions.NONE, 99);
    }
  }
}
