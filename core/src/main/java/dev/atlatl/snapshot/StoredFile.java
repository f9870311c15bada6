package dev.atlatl.snapshot;

import java.io.Serializable;

/**
 * One immutable file of a snapshot.
 *
 * @param path relative to its shard's folder, or else to the index
 */
public record StoredFile(String path, long bytes, long crc32c) implements Serializable {}
