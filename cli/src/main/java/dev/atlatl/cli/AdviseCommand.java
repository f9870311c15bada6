package dev.atlatl.cli;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.atlatl.AtlatlException;
import dev.atlatl.spark.advisor.Advice;
import dev.atlatl.spark.advisor.Advisor;
import dev.atlatl.spark.advisor.rules.Gate;
import dev.atlatl.spark.advisor.rules.Thresholds;
import dev.atlatl.storage.Sizes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "advise",
    description = "Say what fills each shuffle of a Spark job, and what to change.",
    footer = {
      "  atlatl advise spark-events/eventlog_v2_app-20270102-0001 --report job.html",
      "  atlatl advise s3://logs/eventlog_v2_app-20270102-0001 --fail-on skew,spill,shuffle=10g"
    })
final class AdviseCommand extends BaseCommand {
  @Parameters(
      paramLabel = "EVENT_LOG",
      description = "A file or rolled folder that spark.eventLog.enabled=true wrote, or its zip.")
  private String eventLog = "";

  @Mixin ReportOption report = new ReportOption();

  @Option(
      names = "--fail-on",
      order = 2,
      split = ",",
      paramLabel = "CONDITION",
      description =
          "Exit with 1 on `any` finding, on a kind of finding such as `skew`, or over a budget"
              + " such as `shuffle=10g`.")
  private List<String> failOn = new ArrayList<>();

  @Option(
      names = "--min-bytes",
      order = 3,
      paramLabel = "SIZE",
      description = "Leave out findings with less at stake. Default: 1m.")
  private String minBytes = String.valueOf(Thresholds.DEFAULT.minBytes());

  @Option(
      names = "--max-broadcast-bytes",
      order = 4,
      paramLabel = "SIZE",
      description = "The most memory that a broadcast should take. Default: 256m.")
  private String maxBroadcastBytes = String.valueOf(Thresholds.DEFAULT.maxBroadcastBytes());

  @Override
  void run() throws IOException {
    Gate gate = Gate.parse(failOn);
    Thresholds thresholds =
        new Thresholds(
            Sizes.parse("--min-bytes", minBytes),
            Sizes.parse("--max-broadcast-bytes", maxBroadcastBytes));
    report.check();
    Advice advice = Advisor.read(eventLog, storage(), thresholds);
    if (output().isTable()) {
      advice.text().lines().forEach(output()::line);
    } else {
      output()
          .object(
              new ObjectMapper().readValue(advice.json(), new TypeReference<Map<String, ?>>() {}));
    }
    output().flush();
    report.write(advice, err());
    List<String> breaches = gate.breaches(advice.findings(), advice.shuffleBytes());
    if (!breaches.isEmpty()) {
      throw new AtlatlException("--fail-on: " + String.join("; ", breaches) + ".");
    }
  }
}
