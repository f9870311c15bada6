package dev.atlatl.spark.advisor.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads one operator's keys, expressions and output columns from its description. */
final class StepParser {
  private static final Pattern JOIN_TYPE =
      Pattern.compile("\\b(Inner|Cross|(?:Left|Right|Full)Outer|Left\\w+|ExistenceJoin)\\b");
  private static final Pattern ORIGIN = Pattern.compile(", ([A-Z_]+), \\[plan_id");
  private static final Pattern GIVES_FIXED_WIDTH =
      Pattern.compile(
          "(?s)(length|size|hash|rand|row_number|(dense_)?rank|avg|year|month|isn(ot)?null)\\(.*"
              + "|cast\\(.* as (boolean|int|float|double|date|timestamp)\\)");

  private final Details details;
  private final Set<Long> fixedWidthColumns;

  StepParser(Details details, Set<Long> fixedWidthColumns) {
    this.details = details;
    this.fixedWidthColumns = fixedWidthColumns;
  }

  /** Fills in a step whose children are complete. */
  void parse(PlanNode node, Step step) {
    String text = node.simpleString();
    List<List<String>> lists = PlanText.lists(text);
    step.output = input(step);
    switch (step.operator()) {
      case SCAN, CACHE_SCAN -> scan(node, step, list(lists, 0));
      case REUSED -> step.output = columns(list(lists, 0), step);
      case SHUFFLE, BROADCAST -> exchange(node, step);
      case PROJECT -> project(step, complete(node, step, list(lists, 0), "Output"));
      case FILTER -> step.expressions = PlanText.conjuncts(text.substring(text.indexOf(' ') + 1));
      case SORT -> {
        step.keys = whole(list(lists, 0));
        step.mode = text.matches("(?s).*], true, \\d+") ? "global" : "";
      }
      case SHUFFLE_JOIN, BROADCAST_JOIN, LOOP_JOIN -> join(text, step, lists);
      case AGGREGATE -> aggregate(node, step, lists);
      case WINDOW -> window(step, lists);
      case WINDOW_LIMIT -> step.keys = concat(list(lists, 0), list(lists, 1));
      case TOP -> {
        step.keys = whole(list(lists, 0));
        step.output = columns(list(lists, 1), step);
      }
      case UNION -> union(step);
      case LATE_FETCH -> {
        step.expressions = List.of(text.substring(text.indexOf("] by ") + 1));
        step.output = concat(step.output, columns(list(lists, 0), step));
      }
      case GENERATE, PYTHON_UDF -> {
        step.expressions = callsIn(text, step, lists);
        step.output = concat(step.output, columns(list(lists, lists.size() - 1), step));
      }
      case LIMIT, COALESCE, WRITE -> {}
      case USER_CODE, OTHER -> step.expressions = List.of(text);
    }
  }

  private void scan(PlanNode node, Step step, List<String> listed) {
    Source source =
        step.source != null ? step.source : Source.of(node, step.figure(Counters.FILE_BYTES));
    step.source = source;
    List<String> items = complete(node, step, listed, "Output");
    if (step.name().equals("Range")) {
      items = details.find(node, List.of(node.simpleString()), List.of()).columns("Output");
    }
    List<Column> output = new ArrayList<>();
    Map<Long, Long> renames = new HashMap<>();
    for (Column column : columns(items, step)) {
      Optional<Column> cached =
          step.cachedColumns.stream().filter(c -> c.name().equals(column.name())).findFirst();
      cached.ifPresent(inCache -> renames.put(inCache.id(), column.id()));
      boolean fixed = cached.orElse(column).fixedWidth() || source.hasFixedWidth(column.name());
      output.add(new Column(column.id(), column.name(), fixed, source, column.name()));
    }
    step.output = output;
    step.renames = renames;
  }

  private void exchange(PlanNode node, Step step) {
    String text = node.simpleString();
    String arguments = text.substring(text.indexOf(' ') + 1);
    List<String> items = details.find(node, List.of(arguments), step.output).columns("Input");
    if (!items.isEmpty()) {
      step.output = columns(items, step);
    }
    if (step.is(Operator.SHUFFLE)) {
      String partitioning = arguments.split("[(,]", 2)[0];
      Matcher origin = ORIGIN.matcher(arguments);
      step.mode = partitioning + (origin.find() ? " " + origin.group(1) : "");
      int open = partitioning.length();
      if (arguments.startsWith("(", open)) {
        String inner = arguments.substring(open + 1, PlanText.closing(arguments, open));
        step.keys = PlanText.split(inner, ",").stream().filter(k -> !k.matches("\\d+")).toList();
      }
    }
  }

  private void project(Step step, List<String> items) {
    Map<Long, Long> renames = new HashMap<>();
    List<String> expressions = new ArrayList<>();
    for (String item : items) {
      String definition = PlanText.definition(item);
      if (!definition.equals(item) && PlanText.isColumn(definition)) {
        renames.put(PlanText.lastId(definition), PlanText.lastId(item));
      } else if (!definition.equals(item)) {
        expressions.add(item);
      }
    }
    step.output = columns(items, step);
    step.renames = renames;
    step.expressions = expressions;
  }

  private static void join(String text, Step step, List<List<String>> lists) {
    int keysEnd = 0;
    if (!step.is(Operator.LOOP_JOIN) && lists.size() >= 2) {
      step.keys = concat(whole(lists.get(0)), whole(lists.get(1)));
      keysEnd =
          PlanText.closing(text, text.indexOf('[', PlanText.closing(text, text.indexOf('['))));
    }
    String rest = text.substring(Math.min(keysEnd + 1, text.length()));
    Matcher type = JOIN_TYPE.matcher(rest);
    step.mode = type.find() ? type.group() : "Cross";
    step.expressions =
        PlanText.split(rest, ",").stream().filter(part -> !PlanText.ids(part).isEmpty()).toList();
    if (step.mode.matches("LeftSemi|LeftAnti|ExistenceJoin")) {
      step.output = step.children.get(0).output;
    }
  }

  private void aggregate(PlanNode node, Step step, List<List<String>> lists) {
    Details.Block block = details.find(node, concat(list(lists, 0), list(lists, 1)), step.output);
    step.keys = whole(list(lists, 0));
    List<String> functions = list(PlanText.lists(block.field("Functions")), 0);
    step.expressions = functions.isEmpty() ? whole(list(lists, 1)) : functions;
    List<String> results = block.columns("Results");
    List<Column> input = step.output;
    step.output = columns(results.isEmpty() ? step.keys : results, step);
    if (step.isPartialAggregate()) {
      Buffers.name(step, input);
    }
  }

  private void window(Step step, List<List<String>> lists) {
    step.expressions = whole(list(lists, 0));
    step.keys = concat(whole(list(lists, 1)), whole(list(lists, 2)));
    step.output = concat(step.output, columns(step.expressions, step));
  }

  private static void union(Step step) {
    step.output = step.children.get(0).output;
    Map<Long, Long> renames = new HashMap<>();
    for (Step child : step.children) {
      for (int i = 0; i < Math.min(child.output.size(), step.output.size()); i++) {
        renames.put(child.output.get(i).id(), step.output.get(i).id());
      }
    }
    step.renames = renames;
  }

  private static List<String> callsIn(String text, Step step, List<List<String>> lists) {
    return step.is(Operator.PYTHON_UDF)
        ? list(lists, 0)
        : PlanText.split(text.substring(text.indexOf(' ') + 1), ",").stream().limit(1).toList();
  }

  /** The list of columns in full, where the operator's own line cut it short or garbled it. */
  private List<String> complete(PlanNode node, Step step, List<String> listed, String field) {
    if (listed.stream().allMatch(item -> PlanText.lastId(item) >= 0)) {
      return listed;
    }
    List<String> recognizable = listed.stream().limit(Math.max(1, listed.size() - 1)).toList();
    String start = recognizable.get(0);
    List<String> items =
        details
            .find(
                node,
                listed.size() == 1 ? List.of(start.split("#", 2)[0]) : recognizable,
                step.output)
            .columns(field);
    return items.isEmpty() ? whole(listed) : items;
  }

  private List<Column> columns(List<String> items, Step step) {
    Map<Long, Column> input = new HashMap<>();
    input(step).forEach(column -> input.putIfAbsent(column.id(), column));
    return items.stream()
        .filter(item -> PlanText.lastId(item) >= 0)
        .map(item -> column(item, input))
        .toList();
  }

  private Column column(String item, Map<Long, Column> input) {
    long id = PlanText.lastId(item);
    String name = PlanText.name(item);
    String definition = PlanText.definition(item);
    Column same = input.get(PlanText.isColumn(definition) ? PlanText.lastId(definition) : id);
    if (same != null) {
      return same.id() == id ? same : same.renamed(id, name);
    }
    boolean fixed =
        item.endsWith("L")
            || fixedWidthColumns.contains(id)
            || GIVES_FIXED_WIDTH.matcher(definition).matches();
    return new Column(id, name, fixed, null, definition);
  }

  private static List<Column> input(Step step) {
    return step.children.size() == 1
        ? step.children.get(0).output
        : step.children.stream().flatMap(child -> child.output.stream()).toList();
  }

  private static List<String> list(List<List<String>> lists, int index) {
    return index >= 0 && index < lists.size() ? lists.get(index) : List.of();
  }

  private static List<String> whole(List<String> items) {
    return items.stream().filter(item -> !PlanText.isOmission(item)).toList();
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
