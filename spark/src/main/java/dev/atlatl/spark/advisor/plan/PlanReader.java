package dev.atlatl.spark.advisor.plan;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Builds a query's tree of steps, leaving out the operators that only wrap others. */
public final class PlanReader {
  private static final Pattern WRAPPER =
      Pattern.compile(
          "WholeStageCodegen.*|InputAdapter|AdaptiveSparkPlan|\\w+QueryStage|ColumnarToRow"
              + "|RowToColumnar|AQEShuffleRead|WriteFiles|Subquery\\w*");

  private final Counters counters;
  private final StepParser parser;
  private final Map<Long, Step> exchanges = new HashMap<>();
  private final Map<Step, Long> reuses = new HashMap<>();
  private final Set<Long> caches = new HashSet<>();

  private PlanReader(StepParser parser, Counters counters) {
    this.counters = counters;
    this.parser = parser;
  }

  public static Step read(PlanNode plan, String formattedPlan, Counters counters) {
    StepParser parser = new StepParser(new Details(formattedPlan), counters.fixedWidthColumns);
    PlanReader reader = new PlanReader(parser, counters);
    Step root = reader.step(plan);
    reader.reuses.forEach(
        (reuse, counter) -> {
          Step original = reader.exchanges.get(counter);
          if (original != null) {
            reuse.original = original;
            original.shared = true;
          }
        });
    return root;
  }

  private Step step(PlanNode node) {
    if (node.children().size() == 1 && WRAPPER.matcher(node.nodeName()).matches()) {
      return step(node.children().get(0));
    }
    Operator operator = Operator.named(node.nodeName());
    if (operator == Operator.REUSED) {
      return reuse(node, node.children().get(0));
    }
    if (operator.isExchange() && exchanges.containsKey(firstCounter(node))) {
      return reuse(node, node);
    }
    Step step = new Step(operator, Secrets.hide(node.nodeName().strip().split("\\s", 2)[0]));
    readFigures(node, step);
    for (PlanNode child : node.children()) {
      if (child.nodeName().startsWith("Subquery")) {
        step.subqueries.add(step(child));
      } else if (operator == Operator.CACHE_SCAN && !child.nodeName().equals("ReusedSubquery")) {
        readCache(child, step);
      } else if (!child.nodeName().equals("ReusedSubquery")) {
        step.children.add(step(child));
      }
    }
    step.children.forEach(child -> child.parent = step);
    if (operator.isExchange()) {
      exchanges.put(firstCounter(node), step);
    }
    parser.parse(node, step);
    return step;
  }

  private Step reuse(PlanNode node, PlanNode exchange) {
    Step step = new Step(Operator.REUSED, "ReusedExchange");
    reuses.put(step, firstCounter(exchange));
    parser.parse(node, step);
    return step;
  }

  /** Every scan of a cache shows the plan that fills it. Keeps that plan only where it ran. */
  private void readCache(PlanNode cachedPlan, Step scan) {
    long key = firstLeafCounter(cachedPlan);
    scan.source = Source.cache(key);
    boolean fills = caches.add(key) && ran(cachedPlan);
    Step plan = fills ? step(cachedPlan) : new PlanReader(parser, counters).step(cachedPlan);
    scan.cachedColumns = plan.output;
    if (fills) {
      scan.children.add(plan);
    }
  }

  private boolean ran(PlanNode node) {
    return node.metrics().stream().anyMatch(m -> counters.values.containsKey(m.accumulatorId()))
        || node.children().stream().anyMatch(this::ran);
  }

  private void readFigures(PlanNode node, Step step) {
    for (PlanNode.Metric metric : node.metrics()) {
      if (Counters.NAMES.contains(metric.name())) {
        long id = metric.accumulatorId();
        String name = metric.name().intern();
        step.counterIds.put(name, id);
        Optional.ofNullable(counters.values.get(id)).ifPresent(v -> step.figures.put(name, v));
        step.columnCosts = counters.columnCosts.getOrDefault(id, step.columnCosts);
      }
    }
  }

  /** Counters are unique to an operator, and adaptive execution leaves a plan's leaves alone. */
  private static long firstLeafCounter(PlanNode node) {
    return node.children().isEmpty() || Operator.named(node.nodeName()) == Operator.CACHE_SCAN
        ? firstCounter(node)
        : firstLeafCounter(node.children().get(0));
  }

  private static long firstCounter(PlanNode node) {
    return node.metrics().stream()
        .mapToLong(PlanNode.Metric::accumulatorId)
        .min()
        .orElse(node.simpleString().hashCode());
  }
}
