package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.catalyst.Catalyst.list;

import dev.atlatl.spark.catalyst.Catalyst;
import dev.atlatl.spark.source.RowColumns;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AnyValue;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxMinBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationRef;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.SetOperation;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.types.Metadata;

/**
 * Follows a column of row ids down a plan, to the tables and versions that its values came from.
 */
final class RowIdOrigin {
  static final String UNKNOWN = "an unknown source";

  private final LogicalPlan root;

  private RowIdOrigin(LogicalPlan root) {
    this.root = root;
  }

  static Stream<String> in(LogicalPlan root, Attribute ids) {
    return new RowIdOrigin(root).of(root, ids);
  }

  private Stream<String> of(LogicalPlan node, Attribute ids) {
    int position = Catalyst.ordinal(list(node.output()), ids);
    if (node instanceof CTERelationRef reference) {
      // A recursive one refers to itself, and is not followed.
      return Catalyst.nodes(root)
          .filter(
              other ->
                  !reference.recursive()
                      && other instanceof CTERelationDef table
                      && table.id() == reference.cteId())
          .findFirst()
          .map(table -> of(table, table.output().apply(position)))
          .orElse(Stream.of(UNKNOWN));
    }
    if (node instanceof Union || node instanceof SetOperation) {
      // The result takes its metadata from the first side alone.
      return list(node.children()).stream()
          .limit(node instanceof Union ? Integer.MAX_VALUE : 1)
          .flatMap(side -> of(side, side.output().apply(position)));
    }
    if (node instanceof Project || node instanceof Aggregate) {
      for (NamedExpression result : Catalyst.results(node)) {
        if (result instanceof Alias alias && alias.exprId().equals(ids.exprId())) {
          return of(node.children().head(), alias.child());
        }
      }
    }
    for (LogicalPlan child : list(node.children())) {
      if (child.outputSet().contains(ids)) {
        return of(child, ids);
      }
    }
    Metadata metadata =
        list(node.output()).stream()
            .filter(column -> Catalyst.is(column, ids))
            .findFirst()
            .orElse(ids)
            .metadata();
    return Stream.of(RowColumns.origin(metadata).orElse(UNKNOWN));
  }

  /** An expression keeps the origin if it returns one of its inputs as it is. */
  private Stream<String> of(LogicalPlan input, Expression ids) {
    if (ids instanceof Attribute column) {
      return of(input, column);
    } else if (ids instanceof Coalesce) {
      return list(ids.children()).stream().flatMap(choice -> of(input, choice));
    }
    boolean picks =
        Stream.of(
                AggregateExpression.class,
                First.class,
                Last.class,
                AnyValue.class,
                Min.class,
                Max.class,
                MaxMinBy.class)
            .anyMatch(kind -> kind.isInstance(ids));
    return picks ? of(input, ids.children().head()) : Stream.of(UNKNOWN);
  }
}
