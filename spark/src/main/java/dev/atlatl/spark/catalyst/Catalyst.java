package dev.atlatl.spark.catalyst;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Metadata;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The calls into Catalyst that are awkward from Java, or whose signatures differ between Spark 4.0
 * and 4.3. A node's {@code copy} is one of those, so nodes are copied by position.
 */
public final class Catalyst {
  private Catalyst() {}

  public static <T> List<T> list(scala.collection.Seq<T> items) {
    return CollectionConverters.asJava(items);
  }

  public static <T> Seq<T> seq(List<? extends T> items) {
    return CollectionConverters.<T>asScala(List.<T>copyOf(items)).toList();
  }

  /** A copy of a node with one constructor argument replaced. */
  private static LogicalPlan withArgument(LogicalPlan node, int position, Object value) {
    Object[] arguments =
        IntStream.range(0, node.productArity()).mapToObj(node::productElement).toArray();
    arguments[position] = value;
    return node.makeCopy(arguments);
  }

  public static LogicalPlan withScan(
      DataSourceV2ScanRelation node, Scan scan, List<Attribute> output) {
    return withArgument(withArgument(node, 1, scan), 2, seq(output));
  }

  /** The expressions that a Project or an Aggregate returns. */
  public static List<NamedExpression> results(LogicalPlan node) {
    return list(
        node instanceof Project project
            ? project.projectList()
            : ((Aggregate) node).aggregateExpressions());
  }

  public static LogicalPlan withResults(LogicalPlan node, List<NamedExpression> results) {
    return withArgument(node, node instanceof Project ? 0 : 1, seq(results));
  }

  public static LogicalPlan withChild(LogicalPlan node, int position, LogicalPlan child) {
    List<LogicalPlan> children = new ArrayList<>(list(node.children()));
    children.set(position, child);
    return node.withNewChildren(seq(children));
  }

  public static Project project(List<? extends NamedExpression> results, LogicalPlan child) {
    return new Project(seq(results), child);
  }

  public static Attribute attribute(String name, DataType type, Metadata metadata) {
    return new AttributeReference(name, type, true, metadata, newId(), seq(List.of()));
  }

  public static Alias alias(Expression value, String name) {
    return new Alias(value, name, newId(), seq(List.of()), Option.empty(), seq(List.of()));
  }

  /** The value, standing in for a column wherever that is named. */
  public static Alias alias(Expression value, Attribute column) {
    return new Alias(
        value,
        column.name(),
        column.exprId(),
        column.qualifier(),
        Option.apply(column.metadata()),
        seq(List.of()));
  }

  /** Where among columns one stands, or -1. */
  public static int ordinal(List<Attribute> columns, Attribute column) {
    return columns.stream().map(Attribute::exprId).toList().indexOf(column.exprId());
  }

  public static ExprId newId() {
    return NamedExpression$.MODULE$.newExprId();
  }

  public static boolean is(Object expression, Attribute attribute) {
    return expression instanceof Attribute other && other.exprId().equals(attribute.exprId());
  }

  public static List<Expression> conjuncts(Expression condition) {
    return condition instanceof And and
        ? Stream.concat(conjuncts(and.left()).stream(), conjuncts(and.right()).stream()).toList()
        : List.of(condition);
  }

  /** A node and all nodes below it. */
  public static <T extends TreeNode<T>> Stream<T> nodes(T root) {
    return Stream.concat(Stream.of(root), list(root.children()).stream().flatMap(Catalyst::nodes));
  }

  public static Dataset<Row> dataset(SparkSession spark, LogicalPlan plan) {
    return org.apache.spark.sql.classic.Dataset.ofRows(
        (org.apache.spark.sql.classic.SparkSession) spark, plan);
  }
}
