package dev.atlatl.spark.advisor.report;

import dev.atlatl.spark.advisor.cost.ColumnShare;
import dev.atlatl.spark.advisor.cost.Costs;
import dev.atlatl.spark.advisor.cost.Shuffle;
import dev.atlatl.spark.advisor.plan.Query;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The report as one page, with no scripts and nothing to load. The templates escape all text. */
public final class HtmlReport {
  private static final int MAX_QUERIES = 50;
  private static final int MAX_COLUMNS = 6;
  private static final int COLORS = 8;
  private static final TemplateEngine TEMPLATES =
      TemplateEngine.createPrecompiled(
          null,
          ContentType.Html,
          HtmlReport.class.getClassLoader(),
          "dev.atlatl.spark.advisor.templates");

  private final Report report;
  private final Map<String, Integer> colors = new HashMap<>();

  private HtmlReport(Report report) {
    this.report = report;
  }

  public static String render(Report report) {
    StringOutput output = new StringOutput();
    TEMPLATES.render("page.jte", new HtmlReport(report), output);
    return output.toString();
  }

  public Report report() {
    return report;
  }

  /** The queries that the page draws: those that shuffle most. */
  public List<Query> queries() {
    return report.workload().queries().stream()
        .sorted(Comparator.comparingLong(Query::shuffleBytes).reversed())
        .limit(MAX_QUERIES)
        .toList();
  }

  public List<Shuffle> shuffles(Query query) {
    return query
        .root()
        .tree()
        .flatMap(step -> report.costs().of(step).stream())
        .sorted(Costs.ORDER)
        .toList();
  }

  public List<ColumnShare> columns(Shuffle shuffle) {
    return shuffle.largestColumns().stream().limit(MAX_COLUMNS).toList();
  }

  /** A column keeps its color over the whole page. */
  public int color(ColumnShare column) {
    int next = colors.size() % COLORS;
    return colors.computeIfAbsent(column.name(), name -> next);
  }

  public Drawing drawing(Query query) {
    return new Drawing(query, report);
  }
}
