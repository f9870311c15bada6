package dev.atlatl.spark.advisor.report;

import dev.atlatl.spark.advisor.cost.ColumnShare;
import dev.atlatl.spark.advisor.cost.Costs;
import dev.atlatl.spark.advisor.cost.Shuffle;
import dev.atlatl.spark.advisor.cost.Units;
import dev.atlatl.spark.advisor.plan.Query;
import dev.atlatl.spark.advisor.plan.Workload;
import dev.atlatl.spark.advisor.rules.Finding;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** The content of a report, with the sentences that all its formats share. */
public record Report(Workload workload, Costs costs, List<Finding> findings) {
  private static final int MAX_PLACES = 3;

  public String summary() {
    long shuffles = costs.all().stream().filter(shuffle -> !shuffle.broadcast()).count();
    return "%s, %s, %s shuffled, %s"
        .formatted(
            plural(workload.queries().size(), "query", "queries"),
            plural(shuffles, "shuffle", "shuffles"),
            figure(Units.bytes(workload.shuffleBytes())),
            findings.isEmpty() ? "no findings" : plural(findings.size(), "finding", "findings"));
  }

  /** A count of rows or bytes, marked if it is an estimate. */
  public String figure(String value) {
    return workload.measured() ? value : "~" + value;
  }

  public String rows(long count) {
    return figure(plural(count, "row", "rows"));
  }

  public String stake(Finding finding) {
    String time =
        finding.millis() > 0 ? " and ~" + Units.time(finding.millis()) + " of task time" : "";
    return "~" + Units.bytes(finding.bytes()) + time + " at stake";
  }

  public String place(Query query) {
    String description =
        StringUtils.abbreviate(StringUtils.normalizeSpace(query.description()), 80);
    return workload.measured() ? "query " + query.id() + ": " + description : description;
  }

  public List<String> places(Finding finding) {
    List<String> places =
        new ArrayList<>(
            workload.queries().stream()
                .filter(query -> finding.queries().contains(query.id()))
                .limit(MAX_PLACES)
                .map(this::place)
                .toList());
    if (finding.queries().size() > MAX_PLACES) {
      places.add(plural(finding.queries().size() - MAX_PLACES, "more query", "more queries"));
    }
    return places;
  }

  /** What is measured and what is estimated, then the gaps. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>();
    notes.add(
        workload.measured()
            ? "Rows and bytes are measured. Column shares and figures marked ~ are estimated, from row widths before compression."
            : "Nothing has run: all figures are estimated, from the plan and a sample.");
    if (costs.all().stream()
        .map(Shuffle::columns)
        .flatMap(List::stream)
        .anyMatch(ColumnShare::pooled)) {
      notes.add(
          "Of columns joined by +, only the total is known. Advisor.analyze(df) tells them apart.");
    }
    if (workload.measured() && costs.all().stream().anyMatch(Shuffle::broadcast)) {
      notes.add(
          "A broadcast's bytes are those of its hash table, which grows in steps of up to 64 MiB.");
    }
    notes.addAll(workload.notes());
    return notes;
  }

  private static String plural(long count, String one, String many) {
    return Units.count(count) + " " + (count == 1 ? one : many);
  }
}
