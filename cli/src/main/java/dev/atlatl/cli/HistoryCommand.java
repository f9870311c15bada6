package dev.atlatl.cli;

import dev.atlatl.IndexAdmin;
import dev.atlatl.cli.output.Bytes;
import dev.atlatl.cli.output.Json;
import dev.atlatl.snapshot.HistoryEntry;
import dev.atlatl.snapshot.Manifest;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(
    name = "history",
    description = "List the snapshots of an index: current, replaced and unpublished.",
    footer = {"  atlatl history pages-index", "  atlatl history s3://bucket/pages --format json"})
final class HistoryCommand extends AdminCommand {
  @Override
  void run(IndexAdmin admin) {
    output().rows(admin.history().stream().map(this::row).toList());
  }

  private Map<String, @Nullable Object> row(HistoryEntry entry) {
    if (entry.manifest() == null) {
      err().println("The manifest of " + entry.snapshot() + " is missing or damaged.");
    }
    Map<String, @Nullable Object> row =
        Json.object(
            "snapshot", entry.snapshot(),
            "state", entry.state(),
            "rows", fact(entry, Manifest::rows),
            "bytes", fact(entry, manifest -> new Bytes(manifest.bytes())),
            "published_at", entry.publishedAt(),
            "replaced_at", entry.replacedAt(),
            "labels", fact(entry, Manifest::labels));
    if (output().isTable()) {
      row.replaceAll((name, value) -> value == null || value.equals(Map.of()) ? "" : value);
    } else {
      row.putAll(
          Json.object(
              "current", entry.state() == HistoryEntry.State.CURRENT,
              "created_at", fact(entry, Manifest::createdAt),
              "backend", fact(entry, Manifest::backend),
              "recall", fact(entry, Manifest::recall)));
    }
    return row;
  }

  private static @Nullable Object fact(HistoryEntry entry, Function<Manifest, Object> getter) {
    return entry.manifest() == null ? null : getter.apply(entry.manifest());
  }
}
