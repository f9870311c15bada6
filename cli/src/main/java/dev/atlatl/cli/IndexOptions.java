package dev.atlatl.cli;

import dev.atlatl.IndexReader;
import dev.atlatl.storage.StorageOptions;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A mixin for the commands that read one snapshot of an index. */
final class IndexOptions {
  static final String LOCATION = "A folder or s3://bucket/prefix.";

  @Parameters(index = "0", paramLabel = "INDEX", description = LOCATION)
  String location = "";

  @Option(
      names = "--snapshot",
      order = BaseCommand.SHARED - 1,
      paramLabel = "ID",
      description = "Use this snapshot instead of the current one.")
  @Nullable String snapshot;

  IndexReader open(StorageOptions storage) {
    return snapshot == null
        ? IndexReader.open(location, storage.toMap())
        : IndexReader.openSnapshot(location, snapshot, storage.toMap());
  }
}
