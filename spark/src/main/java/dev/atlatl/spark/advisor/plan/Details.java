package dev.atlatl.spark.advisor.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The numbered blocks of a formatted plan. They hold what an operator's one line leaves out: lists
 * of over 25 items, the results of an aggregate, and the columns of an exchange.
 */
final class Details {
  private static final Pattern BLOCK = Pattern.compile("\n\n\\(\\d+\\) ");
  private static final Pattern NAME = Pattern.compile("\\w*");
  private static final Pattern FIELD =
      Pattern.compile("^([A-Za-z ]+?) ?(?:\\[(\\d{1,9})])?: (.*)$", Pattern.MULTILINE);

  /** The fields of one operator, such as "Input" and "Arguments". */
  record Block(String text, Map<String, String> fields, Map<String, Integer> sizes) {
    static final Block NONE = new Block("", Map.of(), Map.of());

    String field(String name) {
      return fields.getOrDefault(name, "");
    }

    /** The items of a field in which each one ends with a column id. */
    List<String> columns(String name) {
      String list = field(name);
      if (!list.startsWith("[") || !list.endsWith("]")) {
        return List.of();
      }
      String content = list.substring(1, list.length() - 1);
      List<String> items = PlanText.splitColumns(content);
      boolean complete = items.size() == sizes.getOrDefault(name, items.size());
      return complete ? items : PlanText.splitAtIds(content);
    }
  }

  private final Map<String, List<Block>> blocksByName = new HashMap<>();

  Details(String formattedPlan) {
    String[] blocks = BLOCK.split(formattedPlan, -1);
    for (int i = 1; i < blocks.length; i++) {
      String text = blocks[i].split("\n\n", 2)[0];
      Map<String, String> fields = new HashMap<>();
      Map<String, Integer> sizes = new HashMap<>();
      for (Matcher field = FIELD.matcher(text); field.find(); ) {
        fields.put(field.group(1), field.group(3));
        if (field.group(2) != null) {
          sizes.put(field.group(1), Integer.valueOf(field.group(2)));
        }
      }
      blocksByName
          .computeIfAbsent(firstWord(text), name -> new ArrayList<>())
          .add(new Block(text, fields, sizes));
    }
  }

  /** The block with all these items, by preference one with this input. Blocks carry no key. */
  Block find(PlanNode node, List<String> items, List<Column> input) {
    List<Long> inputIds = input.stream().map(Column::id).toList();
    Block found = Block.NONE;
    for (Block block : blocksByName.getOrDefault(firstWord(node.nodeName()), List.of())) {
      if (items.stream().allMatch(item -> PlanText.isOmission(item) || block.text.contains(item))) {
        if (block.columns("Input").stream().map(PlanText::lastId).toList().equals(inputIds)) {
          return block;
        }
        found = found.text.isEmpty() ? block : found;
      }
    }
    return found;
  }

  private static String firstWord(String text) {
    Matcher name = NAME.matcher(text);
    return name.lookingAt() ? name.group() : "";
  }
}
