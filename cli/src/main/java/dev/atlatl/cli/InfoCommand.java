package dev.atlatl.cli;

import dev.atlatl.IndexReader;
import dev.atlatl.cli.output.Results;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "info",
    description = "Show a snapshot's rows, columns, recall and shards.",
    footer = {"  atlatl info pages", "  atlatl info s3://bucket/pages --format json"})
final class InfoCommand extends BaseCommand {
  @Mixin IndexOptions index = new IndexOptions();

  @Override
  void run() {
    try (IndexReader reader = index.open(storage())) {
      output().object(Results.info(reader));
    }
  }
}
