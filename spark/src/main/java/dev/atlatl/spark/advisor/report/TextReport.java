package dev.atlatl.spark.advisor.report;

import dev.atlatl.spark.advisor.cost.Shuffle;
import dev.atlatl.spark.advisor.cost.Units;
import dev.atlatl.spark.advisor.rules.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;

/** The report for a terminal or a log. */
public final class TextReport {
  private static final int WIDTH = 100;
  private static final int MAX_FINDINGS = 20;
  private static final int MAX_EXCHANGES = 30;
  private static final int MAX_COLUMNS = 3;
  private static final String ROW = "%5s  %-34s %14s %11s  %s";

  private TextReport() {}

  public static String render(Report report) {
    List<String> lines = new ArrayList<>();
    lines.add(report.workload().name() + ": " + report.summary());
    List<Finding> findings = report.findings();
    for (int i = 0; i < Math.min(MAX_FINDINGS, findings.size()); i++) {
      Finding finding = findings.get(i);
      lines.add("");
      lines.add(
          "%s. %s [%s], %s"
              .formatted(i + 1, finding.kind().title(), finding.kind(), report.stake(finding)));
      wrap(finding.message()).forEach(line -> lines.add("   " + line));
      finding.fix().lines().forEach(line -> lines.add("   Fix: " + line));
      if (report.workload().measured()) {
        report.places(finding).forEach(place -> lines.add("   In " + place));
      }
    }
    addRest(lines, findings.size() - MAX_FINDINGS, "findings");
    List<Shuffle> shuffles = report.costs().all();
    if (!shuffles.isEmpty()) {
      lines.add("");
      lines.add(ROW.formatted("QUERY", "EXCHANGE FOR", "ROWS", "BYTES", "LARGEST COLUMNS"));
      shuffles.stream().limit(MAX_EXCHANGES).forEach(shuffle -> lines.add(row(shuffle, report)));
      addRest(lines, shuffles.size() - MAX_EXCHANGES, "exchanges");
    }
    lines.add("");
    report.notes().forEach(note -> lines.addAll(wrap(note)));
    // Names come from the job, and must not steer the terminal.
    return lines.stream()
        .map(
            line ->
                line.replaceAll("[\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069]", " ").stripTrailing()
                    + "\n")
        .collect(Collectors.joining());
  }

  private static String row(Shuffle shuffle, Report report) {
    String label =
        shuffle.broadcast() ? shuffle.label().replaceFirst("^join", "broadcast") : shuffle.label();
    return ROW.formatted(
        shuffle.query(),
        StringUtils.abbreviate(label, 34),
        report.figure(Units.count(shuffle.rows())),
        report.figure(Units.bytes(shuffle.bytes())),
        shuffle.largestColumns().stream()
            .limit(MAX_COLUMNS)
            .map(
                column ->
                    StringUtils.abbreviate(column.name(), 40) + " " + Units.percent(column.share()))
            .collect(Collectors.joining(", ")));
  }

  private static void addRest(List<String> lines, int count, String what) {
    if (count > 0) {
      lines.add("... and " + count + " smaller " + what + ", which the JSON report lists.");
    }
  }

  private static List<String> wrap(String text) {
    return WordUtils.wrap(text, WIDTH - 3).lines().toList();
  }
}
