package dev.atlatl.spark.fetch;

import dev.atlatl.spark.source.LanceScan;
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
final class Catalyst {
  private Catalyst() {}

  static <T> List<T> list(scala.collection.Seq<T> items) {
    return CollectionConverters.asJava(items);
  }

  static <T> Seq<T> seq(List<? extends T> items) {
    return CollectionConverters.<T>asScala(List.<T>copyOf(items)).toList();
  }

  /** A copy of a node with one constructor argument replaced. */
  static LogicalPlan withArgument(LogicalPlan node, int position, Object value) {
    Object[] arguments =
        IntStream.range(0, node.productArity()).mapToObj(node::productElement).toArray();
    arguments[position] = value;
    return node.makeCopy(arguments);
  }

  static LogicalPlan withScan(
      DataSourceV2ScanRelation node, LanceScan scan, List<Attribute> output) {
    return withArgument(withArgument(node, 1, scan), 2, seq(output));
  }

  /** The expressions that a Project or an Aggregate returns. */
  static List<NamedExpression> results(LogicalPlan node) {
    return list(
        node instanceof Project project
            ? project.projectList()
            : ((Aggregate) node).aggregateExpressions());
  }

  static LogicalPlan withResults(LogicalPlan node, List<NamedExpression> results) {
    return withArgument(node, node instanceof Project ? 0 : 1, seq(results));
  }

  static LogicalPlan withChild(LogicalPlan node, int position, LogicalPlan child) {
    List<LogicalPlan> children = new ArrayList<>(list(node.children()));
    children.set(position, child);
    return node.withNewChildren(seq(children));
  }

  static Project project(List<? extends NamedExpression> results, LogicalPlan child) {
    return new Project(seq(results), child);
  }

  static Attribute attribute(String name, DataType type, Metadata metadata) {
    return new AttributeReference(name, type, true, metadata, newId(), seq(List.of()));
  }

  static Alias alias(Expression value, String name) {
    return new Alias(value, name, newId(), seq(List.of()), Option.empty(), seq(List.of()));
  }

  static ExprId newId() {
    return NamedExpression$.MODULE$.newExprId();
  }

  static boolean is(Object expression, Attribute attribute) {
    return expression instanceof Attribute other && other.exprId().equals(attribute.exprId());
  }

  static List<Expression> conjuncts(Expression condition) {
    return condition instanceof And and
        ? Stream.concat(conjuncts(and.left()).stream(), conjuncts(and.right()).stream()).toList()
        : List.of(condition);
  }

  /** A node and all nodes below it. */
  static <T extends TreeNode<T>> Stream<T> nodes(T root) {
    return Stream.concat(Stream.of(root), list(root.children()).stream().flatMap(Catalyst::nodes));
  }

  static Dataset<Row> dataset(SparkSession spark, LogicalPlan plan) {
    return org.apache.spark.sql.classic.Dataset.ofRows(
        (org.apache.spark.sql.classic.SparkSession) spark, plan);
  }
}
