package dev.atlatl.storage;

/**
 * Adds a kind of storage beside local disk and S3, such as the tests' one that fails on demand.
 * Found by {@link java.util.ServiceLoader}.
 */
public interface StorageProvider {
  /** What stands before {@code ://} in the locations that this provider opens. */
  String scheme();

  Storage open(String location, StorageOptions options);
}
