package dev.atlatl.cli;

import dev.atlatl.IndexAdmin;
import dev.atlatl.cli.output.Bytes;
import dev.atlatl.cli.output.Json;
import dev.atlatl.snapshot.CleanupReport;
import dev.atlatl.snapshot.CleanupReport.Removal;
import dev.atlatl.snapshot.CleanupReport.RunningBuild;
import dev.atlatl.snapshot.Retention;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "cleanup",
    description = {
      "Delete old snapshots and the remains of dead builds.",
      "A snapshot goes only if every given limit allows it; with none, 7 days after it was replaced."
          + " The current snapshot and running builds always stay."
    },
    footer = {
      "  atlatl cleanup pages-index --dry-run",
      "  atlatl cleanup pages-index --keep-last 3 --older-than 12h"
    })
final class CleanupCommand extends AdminCommand {
  private static final Pattern AGE = Pattern.compile("(\\d{1,9})([smhdw])");

  @Option(
      names = "--keep-last",
      order = 1,
      paramLabel = "N",
      description = "Keep the last N published snapshots, the current one among them.")
  private @Nullable Integer keepLast;

  @Option(
      names = "--older-than",
      order = 2,
      paramLabel = "AGE",
      description = "Keep snapshots this long after they were replaced: 0s, 30m, 12h, 7d, 2w.")
  private @Nullable String olderThan;

  @Option(names = "--dry-run", order = 3, description = "Show what would go, and delete nothing.")
  private boolean dryRun;

  @Override
  void run(IndexAdmin admin) {
    Retention retention = new Retention(keepLast, olderThan == null ? null : age(olderThan));
    CleanupReport report = dryRun ? admin.planCleanup(retention) : admin.cleanup(retention);
    for (RunningBuild build : report.running()) {
      err()
          .printf(
              "Left build %s alone. If it was killed, a cleanup after %s removes its files.%n",
              build.snapshot(), build.leaseExpiresAt());
    }
    output()
        .object(
            Json.object(
                "dry_run",
                dryRun,
                "bytes",
                new Bytes(report.bytes()),
                "removed",
                report.removed().stream().map(CleanupCommand::row).toList(),
                "running",
                report.running().stream().map(RunningBuild::snapshot).toList()));
  }

  private static Map<String, @Nullable Object> row(Removal removal) {
    return Json.object(
        "snapshot", removal.snapshot(),
        "reason", removal.reason(),
        "files", removal.files(),
        "bytes", new Bytes(removal.bytes()));
  }

  private Duration age(String text) {
    Matcher age = AGE.matcher(text.equals("0") ? "0s" : text);
    if (!age.matches()) {
      throw wrongCall(
          "--older-than takes a whole number and a unit, such as 30m, 12h or 7d, not '"
              + text
              + "'.");
    }
    long count = Long.parseLong(age.group(1));
    return switch (age.group(2)) {
      case "s" -> Duration.ofSeconds(count);
      case "m" -> Duration.ofMinutes(count);
      case "h" -> Duration.ofHours(count);
      case "d" -> Duration.ofDays(count);
      default -> Duration.ofDays(7 * count);
    };
  }
}
