package dev.atlatl.spark.advisor.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Names the buffers that a partial aggregate shuffles. Spark calls them "first", "valueSet" or
 * "buf", which says nothing of the column in them.
 */
final class Buffers {
  private static final Pattern PICKS_A_VALUE =
      Pattern.compile("first|last|any_value|max_by|min_by");
  private static final Pattern KEEPS_THE_TYPE = Pattern.compile("max|min|sum");
  private static final Pattern HAS_TWO = Pattern.compile(PICKS_A_VALUE + "|avg");
  private static final Pattern HAS_THREE = Pattern.compile("(stddev|var|std).*");

  private Buffers() {}

  static void name(Step aggregate, List<Column> input) {
    List<Column> buffers = aggregate.output;
    int next = aggregate.keys.size();
    if (next > buffers.size()) {
      return;
    }
    List<Column> named = new ArrayList<>(buffers.subList(0, next));
    Map<Long, Long> renames = new HashMap<>();
    for (String expression : aggregate.expressions) {
      String call = expression.replaceFirst("^(partial|merge)_", "");
      String function = call.split("\\(", 2)[0];
      int count = count(function, buffers, next);
      if (next + count > buffers.size()) {
        return;
      }
      Column buffer = buffers.get(next);
      String argument = firstArgument(call, function);
      Optional<Column> value =
          input.stream()
              .filter(c -> PlanText.isColumn(argument) && c.id() == PlanText.lastId(argument))
              .findFirst();
      String name = function + "(" + PlanText.plain(argument) + ")";
      if (value.isPresent() && PICKS_A_VALUE.matcher(function).matches()) {
        named.add(value.get().renamed(buffer.id(), value.get().name()));
        renames.put(value.get().id(), buffer.id());
      } else {
        boolean fixed =
            buffer.fixedWidth()
                || count > 1
                || (KEEPS_THE_TYPE.matcher(function).matches()
                    && value.filter(Column::fixedWidth).isPresent());
        named.add(new Column(buffer.id(), name, fixed, null, expression));
      }
      for (Column extra : buffers.subList(next + 1, next + count)) {
        named.add(new Column(extra.id(), name + "." + extra.name(), true, null, expression));
      }
      next += count;
    }
    if (next == buffers.size()) {
      aggregate.output = named;
      aggregate.renames = renames;
    }
  }

  private static int count(String function, List<Column> buffers, int first) {
    boolean decimalSum =
        first + 1 < buffers.size() && buffers.get(first + 1).name().equals("isEmpty");
    if (HAS_TWO.matcher(function).matches() || decimalSum) {
      return 2;
    }
    return HAS_THREE.matcher(function).matches() ? 3 : 1;
  }

  private static String firstArgument(String call, String function) {
    int open = function.length();
    if (open == call.length()) {
      return "";
    }
    String arguments = call.substring(open + 1, PlanText.closing(call, open));
    return PlanText.split(arguments, ",").stream().findFirst().orElse("");
  }
}
