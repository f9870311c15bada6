package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.catalyst.Catalyst.list;

import dev.atlatl.lance.TableStatistics;
import dev.atlatl.spark.catalyst.Catalyst;
import dev.atlatl.spark.source.LanceScan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;

/**
 * A Lance scan in a plan.
 *
 * @param parents the nodes from the scan's parent up to the root
 */
record ScanSite(DataSourceV2ScanRelation relation, LanceScan scan, List<Parent> parents) {
  /** A node, and which of its children leads to the scan. */
  record Parent(LogicalPlan node, int side) {
    LogicalPlan with(LogicalPlan child) {
      return Catalyst.withChild(node, side, child);
    }
  }

  static List<ScanSite> in(LogicalPlan plan) {
    List<ScanSite> sites = new ArrayList<>();
    find(plan, new ArrayDeque<>(), sites);
    return sites;
  }

  private static void find(LogicalPlan node, Deque<Parent> parents, List<ScanSite> sites) {
    if (node instanceof DataSourceV2ScanRelation relation
        && relation.scan() instanceof LanceScan scan) {
      sites.add(new ScanSite(relation, scan, List.copyOf(parents)));
    }
    int side = 0;
    for (LogicalPlan child : list(node.children())) {
      parents.push(new Parent(node, side++));
      find(child, parents, sites);
      parents.pop();
    }
  }

  List<Attribute> columns() {
    return List.copyOf(list(relation.output()));
  }

  /** The node this many levels above the scan. */
  LogicalPlan node(int level) {
    return level == 0 ? relation : parents.get(level - 1).node;
  }

  TableStatistics statistics() {
    return scan.version().open().statistics();
  }
}
