package dev.atlatl.cli;

import dev.atlatl.IndexAdmin;
import dev.atlatl.cli.output.Json;
import dev.atlatl.snapshot.Manifest;
import picocli.CommandLine.Parameters;

/** A command that is one call of {@link IndexAdmin}. */
abstract class AdminCommand extends BaseCommand {
  @Parameters(index = "0", paramLabel = "INDEX", description = IndexOptions.LOCATION)
  private String index = "";

  abstract void run(IndexAdmin admin);

  @Override
  final void run() {
    try (IndexAdmin admin = IndexAdmin.open(index, storage())) {
      run(admin);
    }
  }

  final void printCurrent(Manifest manifest) {
    output()
        .object(
            Json.object(
                "snapshot", manifest.snapshot(),
                "state", "current",
                "rows", manifest.rows(),
                "created_at", manifest.createdAt()));
  }
}
