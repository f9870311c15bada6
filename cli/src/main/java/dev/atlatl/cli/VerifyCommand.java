package dev.atlatl.cli;

import dev.atlatl.CorruptIndexException;
import dev.atlatl.IndexAdmin;
import dev.atlatl.cli.output.Bytes;
import dev.atlatl.cli.output.Json;
import dev.atlatl.snapshot.Verification;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "verify",
    description = "Read every file of a snapshot and check its length and checksum.",
    footer = "  atlatl verify pages-index")
final class VerifyCommand extends AdminCommand {
  @Option(
      names = "--snapshot",
      order = 1,
      paramLabel = "ID",
      description = "Default: the current one.")
  private @Nullable String snapshot;

  @Override
  void run(IndexAdmin admin) {
    Verification result = snapshot == null ? admin.verify() : admin.verify(snapshot);
    Map<String, @Nullable Object> summary =
        Json.object(
            "snapshot", result.snapshot(),
            "ok", result.ok(),
            "files", result.files(),
            "bytes", new Bytes(result.bytes()));
    if (!output().isTable()) {
      summary.put("problems", result.problems());
    }
    output().object(summary);
    output().flush();
    if (!result.ok()) {
      throw new CorruptIndexException(String.join("\n", result.problems()));
    }
  }
}
