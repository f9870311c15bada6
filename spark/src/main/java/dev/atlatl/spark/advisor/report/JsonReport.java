package dev.atlatl.spark.advisor.report;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.atlatl.spark.advisor.cost.ColumnShare;
import dev.atlatl.spark.advisor.cost.Shuffle;
import dev.atlatl.spark.advisor.plan.Query;
import dev.atlatl.spark.advisor.plan.Workload;
import dev.atlatl.spark.advisor.rules.Finding;

/** The report for programs. Its field names are part of the interface. */
public final class JsonReport {
  private JsonReport() {}

  public static ObjectNode render(Report report) {
    Workload workload = report.workload();
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("application", workload.name())
        .put("measured", workload.measured())
        .put("finished", workload.finished())
        .put("shuffle_bytes", workload.shuffleBytes());
    ArrayNode findings = json.putArray("findings");
    report.findings().forEach(finding -> add(finding, findings.addObject()));
    ArrayNode exchanges = json.putArray("exchanges");
    report.costs().all().forEach(shuffle -> add(shuffle, exchanges.addObject()));
    ArrayNode queries = json.putArray("queries");
    for (Query query : workload.queries()) {
      queries
          .addObject()
          .put("id", query.id())
          .put("description", query.description())
          .put("complete", query.complete())
          .put("shuffle_bytes", query.shuffleBytes())
          .put("task_seconds", query.millis() / 1000.0);
    }
    report.notes().forEach(json.putArray("notes")::add);
    return json;
  }

  private static void add(Finding finding, ObjectNode json) {
    json.put("kind", finding.kind().toString())
        .put("message", finding.message())
        .put("fix", finding.fix())
        .put("bytes", finding.bytes())
        .put("task_seconds", finding.millis() / 1000.0);
    finding.queries().forEach(json.putArray("queries")::add);
  }

  private static void add(Shuffle shuffle, ObjectNode json) {
    json.put("query", shuffle.query())
        .put("type", shuffle.broadcast() ? "broadcast" : "shuffle")
        .put("operation", shuffle.operation());
    shuffle.keys().forEach(json.putArray("keys")::add);
    json.put("rows", shuffle.rows())
        .put("bytes", shuffle.bytes())
        .put("measured", shuffle.measured())
        .put("shares_from", shuffle.sampled() ? "sample" : "row widths");
    ArrayNode columns = json.putArray("columns");
    for (ColumnShare column : shuffle.columns()) {
      columns
          .addObject()
          .put("name", column.name())
          .put("share", Math.round(column.share() * 10_000) / 10_000.0)
          .put("value_bytes", Math.round(column.valueBytes()))
          .put("pooled", column.pooled());
    }
  }
}
