package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.catalyst.Catalyst.list;
import static dev.atlatl.spark.catalyst.Catalyst.seq;

import dev.atlatl.spark.catalyst.Catalyst;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxMinBy;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.BaseEvalPython;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Offset;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionOperation;
import org.apache.spark.sql.catalyst.plans.logical.Sample;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * How far up a plan the values of one scanned column are handed on unchanged.
 *
 * @param steps one for each level, from the scan at level 0
 */
record ColumnPath(ScanSite site, List<Step> steps) {
  /**
   * One node on the way.
   *
   * @param value the column in the node's output
   * @param looks whether the node needs the values themselves
   * @param choice for an aggregate, the function that picks a row's value
   */
  record Step(
      LogicalPlan node, Attribute value, boolean looks, @Nullable AggregateExpression choice) {}

  /** Nodes that return their input's columns, whichever those are, and name the ones they read. */
  private static final List<Class<?>> HANDS_ON =
      List.of(
          Filter.class,
          Sort.class,
          Join.class,
          Window.class,
          WindowGroupLimit.class,
          RepartitionOperation.class,
          RebalancePartitions.class,
          GlobalLimit.class,
          LocalLimit.class,
          Offset.class,
          Sample.class,
          BaseEvalPython.class,
          LateFetch.class);

  static ColumnPath trace(ScanSite site, Attribute column) {
    List<Step> steps = new ArrayList<>(List.of(new Step(site.relation(), column, false, null)));
    for (ScanSite.Parent parent : site.parents()) {
      Optional<Step> step = step(parent.node(), steps.get(steps.size() - 1).value);
      if (step.isEmpty()) {
        break;
      }
      steps.add(step.get());
    }
    return new ColumnPath(site, steps);
  }

  private static Optional<Step> step(LogicalPlan node, Attribute value) {
    if (node instanceof Project || node instanceof Aggregate) {
      return computedStep(node, value);
    }
    if (HANDS_ON.stream().noneMatch(kind -> kind.isInstance(node)) || mayBeSkipped(node)) {
      return Optional.empty();
    }
    return list(node.output()).stream()
        .filter(column -> Catalyst.is(column, value))
        .findFirst()
        .map(column -> new Step(node, column, node.references().contains(value), null));
  }

  /**
   * Spark skips a repartition that repeats the shuffle below it. It then keeps adaptive execution
   * from changing that shuffle, but only if the repartition is the plan's last node.
   */
  private static boolean mayBeSkipped(LogicalPlan node) {
    return node instanceof RepartitionByExpression repartition
        && repartition.numPartitions() == SQLConf.get().numShufflePartitions()
        && !repartition.references().isEmpty()
        && mayShuffleBy(repartition.child(), repartition.references());
  }

  private static boolean mayShuffleBy(LogicalPlan node, AttributeSet keys) {
    if (node instanceof Project || node instanceof Aggregate) {
      for (NamedExpression result : Catalyst.results(node)) {
        if (result instanceof Alias alias && keys.contains(alias)) {
          keys = keys.$minus(alias.toAttribute()).$plus$plus(alias.references());
        }
      }
    }
    AttributeSet below = keys;
    return (CostModel.moves(node) && keys.subsetOf(node.references()))
        || list(node.children()).stream().anyMatch(child -> mayShuffleBy(child, below));
  }

  private static Optional<Step> computedStep(LogicalPlan node, Attribute value) {
    List<NamedExpression> readers =
        Catalyst.results(node).stream()
            .filter(result -> ((Expression) result).references().contains(value))
            .toList();
    boolean isKey =
        node instanceof Aggregate aggregate
            && list(aggregate.groupingExpressions()).stream()
                .anyMatch(key -> key.references().contains(value));
    for (NamedExpression result : readers) {
      Object source = result instanceof Alias alias ? alias.child() : result;
      boolean looks = isKey || readers.size() > 1;
      if (node instanceof Project && Catalyst.is(source, value)) {
        return Optional.of(new Step(node, result.toAttribute(), looks, null));
      } else if (source instanceof AggregateExpression choice && picksARow(choice, value)) {
        return Optional.of(new Step(node, result.toAttribute(), looks, choice));
      }
    }
    return Optional.empty();
  }

  /** Whether a function returns the value of a row that it picks without a look at the value. */
  private static boolean picksARow(AggregateExpression choice, Attribute value) {
    AggregateFunction function = choice.aggregateFunction();
    boolean picks =
        function instanceof MaxMinBy
            || (function instanceof First first && !first.ignoreNulls())
            || (function instanceof Last last && !last.ignoreNulls());
    return picks
        && !choice.isDistinct()
        && choice.deterministic()
        && Catalyst.is(function.children().head(), value)
        && Catalyst.nodes((Expression) choice).filter(part -> Catalyst.is(part, value)).count()
            == 1;
  }

  Attribute column() {
    return steps.get(0).value;
  }

  /** The last level up to this one that needs the values, or 0 if the scan can leave them out. */
  int lastLook(int level) {
    int look = level;
    while (look > 0 && !steps.get(look).looks) {
      look--;
    }
    while (look > 0 && isJoinedToParent(look)) {
      look++;
    }
    return look;
  }

  /** Spark plans a sort and the limits above it as one node, if nothing stands between them. */
  boolean isJoinedToParent(int level) {
    LogicalPlan node = site.node(level);
    return level < site.parents().size()
        && TopN.isLimit(site.node(level + 1))
        && (TopN.isLimit(node) || node instanceof Sort);
  }

  /** The same row can serve two columns up to a level if their aggregates pick it alike. */
  List<Expression> choices(int level, Attribute standIn) {
    return steps.subList(0, level + 1).stream()
        .map(Step::choice)
        .filter(Objects::nonNull)
        .map(choice -> choosing(choice, standIn).canonicalized())
        .toList();
  }

  /** The same choice of a row, returning another column of it. */
  static AggregateExpression choosing(AggregateExpression choice, Attribute column) {
    List<Expression> arguments = new ArrayList<>(list(choice.aggregateFunction().children()));
    arguments.set(0, column);
    Expression function = choice.aggregateFunction().withNewChildren(seq(arguments));
    return new AggregateExpression(
        (AggregateFunction) function, choice.mode(), false, choice.filter(), Catalyst.newId());
  }
}
