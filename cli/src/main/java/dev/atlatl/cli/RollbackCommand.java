package dev.atlatl.cli;

import dev.atlatl.IndexAdmin;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "rollback",
    description = "Make an earlier snapshot current again.",
    footer = {
      "  atlatl rollback pages-index",
      "  atlatl rollback pages-index 20270102-114200-5f0c2a91"
    })
final class RollbackCommand extends AdminCommand {
  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "SNAPSHOT",
      description = "An id from history. Default: the snapshot that the current one replaced.")
  private @Nullable String snapshot;

  @Override
  void run(IndexAdmin admin) {
    printCurrent(snapshot == null ? admin.rollback() : admin.rollback(snapshot));
  }
}
