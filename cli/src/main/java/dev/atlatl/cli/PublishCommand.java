package dev.atlatl.cli;

import dev.atlatl.IndexAdmin;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "publish",
    description = "Make a finished snapshot current, without a rebuild.",
    footer = "  atlatl publish pages-index 20270102-114200-5f0c2a91")
final class PublishCommand extends AdminCommand {
  @Parameters(index = "1", paramLabel = "SNAPSHOT", description = "An id from build or history.")
  private String snapshot = "";

  @Option(
      names = "--force",
      order = 1,
      description = "Allow another dimension, metric or id type, or under half of the rows.")
  private boolean force;

  @Override
  void run(IndexAdmin admin) {
    printCurrent(admin.publish(snapshot, force));
  }
}
