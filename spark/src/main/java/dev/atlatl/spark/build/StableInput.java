package dev.atlatl.spark.build;

import java.util.Arrays;
import java.util.Set;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.TextBasedFileFormat;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;

/**
 * The input, fit to be read several times. Unless it is a plain scan, it is first written to the
 * executors' disks: it might give other rows each time, or run a model for each.
 */
final class StableInput implements AutoCloseable {
  private static final Set<String> PLAIN_NODES =
      Set.of(
          "Project",
          "Filter",
          "Union",
          "Range",
          "LocalRelation",
          "LogicalRelation",
          "InMemoryRelation",
          "DataSourceV2Relation",
          "SubqueryAlias",
          "View");

  private final Dataset<Row> rows;
  private final @Nullable JavaRDD<InternalRow> kept;

  StableInput(Dataset<Row> input) {
    if (isPlainScan(input.queryExecution().withCachedData())) {
      rows = input;
      kept = null;
    } else {
      kept = internalRows(input).map(InternalRow::copy).persist(StorageLevel.DISK_ONLY());
      rows =
          ((SparkSession) input.sparkSession())
              .internalCreateDataFrame(kept.rdd(), input.schema(), false);
    }
  }

  static JavaRDD<InternalRow> internalRows(Dataset<Row> rows) {
    return rows.queryExecution().toRdd().toJavaRDD();
  }

  Dataset<Row> rows() {
    return rows;
  }

  /** The first columns alone, so that a scan leaves the others on disk. */
  JavaRDD<InternalRow> firstColumns(int count) {
    return internalRows(
        rows.select(
            Arrays.stream(rows.columns()).limit(count).map(rows::col).toArray(Column[]::new)));
  }

  @Override
  public void close() {
    if (kept != null) {
      kept.unpersist(false);
    }
  }

  private static boolean isPlainScan(LogicalPlan plan) {
    boolean parsesText =
        plan instanceof LogicalRelation scan
            && scan.relation() instanceof HadoopFsRelation files
            && files.fileFormat() instanceof TextBasedFileFormat;
    return PLAIN_NODES.contains(plan.nodeName())
        && !parsesText
        && plan.expressions().forall(StableInput::isPlain)
        && plan.children().forall(StableInput::isPlainScan);
  }

  private static boolean isPlain(Expression expression) {
    // To Catalyst now() is deterministic, but each pass would get its own time.
    return expression.deterministic()
        && !expression.containsPattern(TreePattern.CURRENT_LIKE())
        && !expression.exists(
            part -> part instanceof UserDefinedExpression || part instanceof PlanExpression);
  }
}
