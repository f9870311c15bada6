package dev.atlatl.snapshot;

import dev.atlatl.CorruptIndexException;
import dev.atlatl.storage.Parallel;
import java.util.List;
import java.util.Optional;

/**
 * The result of reading every file of a snapshot.
 *
 * @param problems one message for each file that is missing, cut off or changed
 */
public record Verification(String snapshot, int files, long bytes, List<String> problems) {

  public static Verification of(SnapshotStore store, Manifest manifest) {
    List<StoredFile> files = manifest.files();
    return new Verification(
        manifest.snapshot(),
        files.size(),
        files.stream().mapToLong(StoredFile::bytes).sum(),
        Parallel.map(files, file -> problemOf(store, file)).stream()
            .flatMap(Optional::stream)
            .toList());
  }

  public boolean ok() {
    return problems.isEmpty();
  }

  private static Optional<String> problemOf(SnapshotStore store, StoredFile file) {
    try (DiskCache.Space space =
        store.cache().map(cache -> cache.reserve(file.bytes())).orElse(null)) {
      FileCheck.fetch(store, file, space == null ? null : space.folder().resolve("copy"));
      return Optional.empty();
    } catch (CorruptIndexException e) {
      return Optional.ofNullable(e.getMessage());
    }
  }
}
