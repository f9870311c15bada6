package dev.atlatl.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.atlatl.StorageException;
import dev.atlatl.storage.Storage.Content;
import dev.atlatl.storage.Storage.Listed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every kind of storage must do. */
abstract class StorageContract {
  @TempDir Path temp;
  String location;
  Storage storage;

  abstract String newLocation();

  abstract StorageOptions options();

  @BeforeEach
  void open() {
    location = newLocation() + "/a b=c%20d+é/索引";
    storage = Storage.open(location, options());
  }

  @AfterEach
  void close() {
    if (storage != null) {
      storage.close();
    }
  }

  @Test
  void aNewLocationIsEmpty() {
    assertThat(storage.read("a/b")).isEmpty();
    assertThat(storage.list("a")).isEmpty();
    assertThat(storage.download("a/b", temp.resolve("copy"))).isFalse();
    storage.delete(List.of("a/b/c"));
  }

  @Test
  void aWriteReplacesTheFile() {
    storage.write("a/x=1 %41/b", bytes("first and longer"));
    storage.write("a/x=1 %41/b", bytes("second"));
    storage.write("a/empty", new byte[0]);

    assertThat(text(storage, "a/x=1 %41/b")).isEqualTo("second");
    assertThat(storage.download("a/empty", temp.resolve("copy"))).isTrue();
    assertThat(temp.resolve("copy")).isEmptyFile();
    assertThat(storage.list("a"))
        .extracting(Listed::path, Listed::bytes)
        .containsExactlyInAnyOrder(tuple("a/x=1 %41/b", 6L), tuple("a/empty", 0L));
  }

  @Test
  void readsAPartOfAFileOrFails() {
    storage.write("file", bytes("0123456789"));

    assertThat(storage.read("file", 7, 3)).isEqualTo(bytes("789"));
    assertThatThrownBy(() -> storage.read("file", 7, 4)).isInstanceOf(StorageException.class);
    assertThatThrownBy(() -> storage.read("file", 10, 1)).isInstanceOf(StorageException.class);
    assertThatThrownBy(() -> storage.read("none", 0, 1)).isInstanceOf(StorageException.class);
  }

  @Test
  void aTrailingSlashNamesTheSamePlace() {
    storage.write("file", bytes("x"));
    try (Storage same = Storage.open(location + "/", options())) {
      assertThat(text(same, "file")).isEqualTo("x");
    }
  }

  @Test
  void aSwapNeedsTheVersionThatWasRead() {
    assertThat(storage.swap("pointer", null, bytes("1"))).isTrue();
    assertThat(storage.swap("pointer", null, bytes("other"))).isFalse();
    Content first = storage.read("pointer").orElseThrow();
    assertThat(storage.swap("pointer", first, bytes("2"))).isTrue();
    assertThat(storage.swap("pointer", first, bytes("stale"))).isFalse();
    assertThat(text(storage, "pointer")).isEqualTo("2");
  }

  @Test
  void racingSwapsLoseNoUpdate() {
    storage.write("counter", bytes("0"));
    Parallel.forEach(List.of(1, 2, 3, 4), thread -> count(location, options(), 10));
    assertThat(text(storage, "counter")).isEqualTo("40");
  }

  @Test
  void aListingStaysInsideItsFolder() {
    storage.write("pages/a", bytes("x"));
    storage.write("pages-v2/b", bytes("x"));
    try (Storage neighbour = Storage.open(location + "-v2", options())) {
      neighbour.write("pages/c", bytes("x"));
    }
    assertThat(storage.list("pages")).extracting(Listed::path).containsExactly("pages/a");
  }

  @Test
  void listsAndDeletesMoreThanOnePage() {
    List<String> paths = IntStream.range(0, 1003).mapToObj(i -> "many/" + i % 7 + "/" + i).toList();
    Parallel.forEach(paths, path -> storage.write(path, new byte[1]));
    assertThat(storage.list("many").stream().map(Listed::path).sorted())
        .isEqualTo(paths.stream().sorted().toList());

    storage.delete(paths.subList(1, paths.size()));
    assertThat(storage.list("many")).extracting(Listed::path).containsExactly(paths.get(0));
  }

  @Test
  void aFileOfSeveralPartsComesBackUnchanged() throws IOException {
    byte[] content = new byte[(int) (2 * MultipartUpload.PART_BYTES + 12_345)];
    new Random(1).nextBytes(content);
    Path file = Files.write(temp.resolve("large"), content);

    storage.upload(file, "shard/large");

    assertThat(storage.download("shard/large", temp.resolve("copy"))).isTrue();
    assertThat(Files.mismatch(file, temp.resolve("copy"))).isEqualTo(-1);
  }

  /** Adds to the file {@code counter} by compare-and-swap, through a storage of its own. */
  static void count(String location, StorageOptions options, int times) {
    try (Storage own = Storage.open(location, options)) {
      for (int done = 0; done < times; ) {
        Content seen = own.read("counter").orElseThrow();
        int next = Integer.parseInt(new String(seen.bytes(), UTF_8)) + 1;
        done += own.swap("counter", seen, bytes("" + next)) ? 1 : 0;
      }
    }
  }

  static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }

  static String text(Storage storage, String path) {
    return new String(storage.read(path).orElseThrow().bytes(), UTF_8);
  }
}
