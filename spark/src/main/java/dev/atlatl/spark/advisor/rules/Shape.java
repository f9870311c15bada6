package dev.atlatl.spark.advisor.rules;

import dev.atlatl.spark.advisor.plan.Column;
import dev.atlatl.spark.advisor.plan.Operator;
import dev.atlatl.spark.advisor.plan.PlanText;
import dev.atlatl.spark.advisor.plan.Step;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * What a part of a plan computes, apart from what Spark adapts to each action. One DataFrame gets a
 * different plan for each: columns are pruned, filters move down, and joins change their method.
 *
 * @param skeleton a hash of its tables, and of the joins, groups and windows over them
 * @param values the expressions that it computes
 * @param filters the conditions on its rows
 */
record Shape(long skeleton, Set<String> values, Set<Condition> filters) {
  private static final Pattern INFERRED =
      Pattern.compile("(?s)isnotnull\\([^()]*\\)|(might_contain|dynamicpruning).*");
  private static final Pattern NAMED = Pattern.compile("(\\w+)#\\d+");

  /** A term of a filter, with the names of the columns in it. */
  record Condition(String text, List<String> columns) {}

  /** Whether the optimizer, not the user, is likely to have added this term to a filter. */
  static boolean isInferred(String term) {
    return INFERRED.matcher(term).matches();
  }

  static Shape of(Step step) {
    Set<String> values = new HashSet<>();
    Set<Condition> filters = new HashSet<>();
    return new Shape(hash(step, values, filters), values, filters);
  }

  private static long hash(Step step, Set<String> values, Set<Condition> filters) {
    if (step.original().isPresent()) {
      return hash(step.original().get(), values, filters);
    }
    if (step.operator().isScan()) {
      return mix(0, step.source().identity());
    }
    collect(step, values, filters);
    List<Long> inputs = step.children().stream().map(c -> hash(c, values, filters)).toList();
    String own = identity(step);
    return own.isEmpty() && inputs.size() == 1 ? inputs.get(0) : mix(1, own + inputs);
  }

  private static void collect(Step step, Set<String> values, Set<Condition> filters) {
    for (String expression : step.expressions()) {
      if (!step.is(Operator.FILTER)) {
        String value = PlanText.withoutIds(PlanText.definition(expression));
        values.add(value.replaceFirst("^(partial|merge)_", ""));
      } else if (!isInferred(expression)) {
        List<String> columns = NAMED.matcher(expression).results().map(m -> m.group(1)).toList();
        // Subqueries differ in nothing but their ids.
        String text = expression.contains("ubquery") ? expression : PlanText.withoutIds(expression);
        filters.add(new Condition(text, columns));
      }
    }
  }

  /** What a step adds to the skeleton, or "" if Spark may add, move or drop such a step. */
  private static String identity(Step step) {
    List<String> keys = step.keys().stream().map(PlanText::withoutIds).toList();
    String expressions = PlanText.withoutIds(step.expressions().toString());
    return switch (step.operator()) {
      case PROJECT, FILTER, BROADCAST, WINDOW_LIMIT, SORT -> "";
      case SHUFFLE -> step.isRepartition() || step.isRangeShuffle() ? step.mode() + keys : "";
      case AGGREGATE -> step.isPartialAggregate() ? "" : "aggregate" + keys;
      case SHUFFLE_JOIN, BROADCAST_JOIN, LOOP_JOIN -> step.mode() + keys + expressions;
      case LIMIT, TOP, REUSED -> step.name() + keys + step.rows();
      default -> step.name() + keys + expressions;
    };
  }

  private static long mix(long seed, String text) {
    return text.chars().asLongStream().reduce(seed, (hash, c) -> hash * 0x100000001b3L + c);
  }

  /** Whether the rows of {@code other} can be had from this one's, which end in {@code step}. */
  boolean covers(Shape other, Step step) {
    Set<String> filterable = step.output().stream().map(Column::name).collect(Collectors.toSet());
    step.tree()
        .filter(below -> below.is(Operator.AGGREGATE) || below.is(Operator.WINDOW))
        .forEach(
            grouping ->
                filterable.retainAll(
                    grouping.is(Operator.WINDOW) ? List.of() : grouping.keyNames()));
    return values.containsAll(other.values)
        && other.filters.containsAll(filters)
        && other.filters.stream()
            .allMatch(term -> filters.contains(term) || filterable.containsAll(term.columns));
  }
}
