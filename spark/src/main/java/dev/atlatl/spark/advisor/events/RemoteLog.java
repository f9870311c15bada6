package dev.atlatl.spark.advisor.events;

import dev.atlatl.AtlatlException;
import dev.atlatl.ConfigValidationException;
import dev.atlatl.storage.Locations;
import dev.atlatl.storage.Storage;
import dev.atlatl.storage.StorageOptions;
import java.nio.file.Path;
import java.util.List;

/** Copies an event log from S3 as it is, still compressed. */
final class RemoteLog {
  private RemoteLog() {}

  /** Returns the copy of a plain log, or the folder with the copies of a rolled log's files. */
  static Path download(String log, StorageOptions options, Path folder) {
    int slash = log.lastIndexOf('/');
    if (!Locations.isS3(log) || log.charAt(slash - 1) == '/') {
      throw new ConfigValidationException(
          "Cannot read an event log from " + log + ". Name a local path or s3://bucket/log.");
    }
    String name = log.substring(slash + 1);
    try (Storage storage = Storage.open(log.substring(0, slash), options)) {
      List<String> parts =
          storage.list(name).stream()
              .map(file -> file.path().substring(name.length() + 1))
              .filter(part -> LogFiles.PART.matcher(part).matches() && !part.contains("/"))
              .toList();
      parts.forEach(part -> storage.download(name + "/" + part, folder.resolve(part)));
      if (!parts.isEmpty()) {
        return folder;
      }
      if (storage.download(name, folder.resolve(name))) {
        return folder.resolve(name);
      }
    }
    throw new AtlatlException(
        "There is no event log at "
            + log
            + ". Name one application's file or eventlog_v2_ folder.");
  }
}
