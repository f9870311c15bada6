package dev.atlatl.spark.advisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.atlatl.AtlatlException;
import dev.atlatl.spark.advisor.cost.Costs;
import dev.atlatl.spark.advisor.cost.Shuffle;
import dev.atlatl.spark.advisor.cost.TableWidths;
import dev.atlatl.spark.advisor.plan.Workload;
import dev.atlatl.spark.advisor.report.HtmlReport;
import dev.atlatl.spark.advisor.report.JsonReport;
import dev.atlatl.spark.advisor.report.Report;
import dev.atlatl.spark.advisor.report.TextReport;
import dev.atlatl.spark.advisor.rules.Finding;
import dev.atlatl.spark.advisor.rules.Rules;
import dev.atlatl.spark.advisor.rules.Thresholds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What fills the shuffles of a job, and what to change. */
public final class Advice {
  private final Report report;

  Advice(Workload workload, TableWidths tables, Thresholds thresholds) {
    Costs costs = new Costs(workload, tables);
    report = new Report(workload, costs, Rules.apply(workload, costs, thresholds));
  }

  /** The things to change, with the most at stake first. */
  public List<Finding> findings() {
    return report.findings();
  }

  /** Every shuffle and then every broadcast, each largest first. */
  public List<Shuffle> shuffles() {
    return report.costs().all();
  }

  /** The compressed bytes that all shuffles wrote or, before a run, would write. */
  public long shuffleBytes() {
    return report.workload().shuffleBytes();
  }

  public String text() {
    return TextReport.render(report);
  }

  public String json() {
    return JsonReport.render(report).toPrettyString();
  }

  /** A whole page that needs no other file. */
  public String html() {
    return HtmlReport.render(report);
  }

  /** Writes {@link #html} to a file, and makes its folder if need be. */
  public void writeHtml(Path file) {
    try {
      Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
      Files.write(file, html().getBytes(UTF_8));
    } catch (IOException e) {
      throw new AtlatlException(
          "Cannot write the report " + file + " (" + e + "). Name another file.", e);
    }
  }

  @Override
  public String toString() {
    return text();
  }
}
