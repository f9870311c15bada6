package dev.atlatl.storage;

import dev.atlatl.ConfigValidationException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * The files under one folder or prefix, named by relative paths with slashes. Thread-safe.
 *
 * <p>A write is durable when it returns. Any call may throw {@link dev.atlatl.StorageException},
 * and a write that threw may have happened all the same.
 */
public interface Storage extends AutoCloseable {
  /** A small file, and the store's own tag for this version of it. */
  @SuppressWarnings("ArrayRecordComponent")
  record Content(byte[] bytes, String tag) {}

  /** A file, or an empty folder if the path ends with a slash. */
  record Listed(String path, long bytes, Instant modified) {}

  /** Opens a path, a {@code file:} URI, or an {@code s3://} or {@code s3a://} prefix. */
  static Storage open(String location, StorageOptions options) {
    String root = Locations.normalize(location);
    if (Locations.isLocal(root)) {
      return new LocalStorage(Path.of(root));
    }
    if (Locations.isS3(root)) {
      return S3Storage.open(root, options);
    }
    for (StorageProvider provider :
        ServiceLoader.load(StorageProvider.class, Storage.class.getClassLoader())) {
      if (root.startsWith(provider.scheme() + "://")) {
        return provider.open(root, options);
      }
    }
    throw new ConfigValidationException(
        "Cannot keep an index at " + root + ". Use a local folder or s3://bucket/prefix.");
  }

  /** Where a file lies on this machine, unless the store is remote. */
  Optional<Path> localPath(String path);

  /** Reads a small file, if it exists. */
  Optional<Content> read(String path);

  /** Reads at least one byte of a file of any size. Throws if the file is missing or shorter. */
  byte[] read(String path, long from, int length);

  /** Creates or replaces a small file. Readers see all of it or none. */
  void write(String path, byte[] bytes);

  /**
   * Writes a small file only if it is still as {@link #read} gave it.
   *
   * @param expected null if the file must not exist
   * @return false if the file differs, perhaps through an earlier try of this very call
   */
  boolean swap(String path, @Nullable Content expected, byte[] bytes);

  /** Stores a file of any size. One that lies at its {@link #localPath} is only made durable. */
  void upload(Path file, String path);

  /** Copies a file of any size to a new local file. Returns false if it does not exist. */
  boolean download(String path, Path file);

  /** Everything under a folder, at any depth and in any order. */
  List<Listed> list(String folder);

  /** Deletes those of these paths that exist. */
  void delete(List<String> paths);

  @Override
  void close();
}
