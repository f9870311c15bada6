package dev.atlatl.spark.advisor.rules;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.atlatl.spark.advisor.plan.Operator;
import dev.atlatl.spark.advisor.plan.PlanText;
import dev.atlatl.spark.advisor.plan.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Spells the lines of PySpark that findings suggest. Names in them stay inside their quotes. */
final class Code {
  private Code() {}

  static String string(String text) {
    return TextNode.valueOf(text).toString();
  }

  static String strings(List<String> texts) {
    return texts.stream().map(Code::string).collect(Collectors.joining(", "));
  }

  static String setting(String name, Object value) {
    return "spark.conf.set(" + string(name) + ", " + string(value.toString()) + ")";
  }

  /** The size of the partitions that adaptive execution makes. */
  static String partitionSize(long bytes) {
    return setting("spark.sql.adaptive.advisoryPartitionSizeInBytes", bytes);
  }

  static String withColumn(String name, String sql) {
    return ".withColumn(" + string(name) + ", expr(" + string(sql) + "))";
  }

  /** An expression of a plan as SQL, as far as the plan's notation allows. */
  static String sql(String expression) {
    return PlanText.plain(expression).replaceAll("\\b(size\\([^(),]*), (true|false)\\)", "$1)");
  }

  /** A variable for the DataFrame that ends in this step, named after its first table. */
  static String frame(Step step) {
    return step.tree()
        .flatMap(below -> below.original().map(Step::tree).orElse(Stream.of(below)))
        .filter(below -> below.is(Operator.SCAN))
        .findFirst()
        .map(scan -> scan.source().location().replaceAll("/+$", "").replaceAll(".*/|\\..*", ""))
        .map(name -> name.replaceAll("\\W", "_"))
        .filter(name -> name.matches("[A-Za-z]\\w{0,39}"))
        .orElse("df");
  }

  /** Variables for the two sides of a join. */
  static List<String> sides(Step join) {
    List<String> names = join.children().stream().map(Code::frame).toList();
    return names.get(0).equals(names.get(1)) ? List.of("left", "right") : names;
  }

  /** The keys as a list where both sides name them alike, and otherwise a placeholder. */
  static String joinCondition(Step join) {
    List<String> left = keysOfSide(join, 0).stream().map(PlanText::plain).toList();
    List<String> right = keysOfSide(join, 1).stream().map(PlanText::plain).toList();
    boolean byName = !left.isEmpty() && left.equals(right) && join.expressions().isEmpty();
    return byName ? "[" + strings(left) + "]" : "condition";
  }

  /** This join, with a hint on side 0 or 1. */
  static String joinWithHint(Step join, int side, String hint) {
    List<String> sides = new ArrayList<>(sides(join));
    sides.set(side, sides.get(side) + ".hint(" + string(hint) + ")");
    String type = join.mode().replaceAll("(?<=.)([A-Z])", "_$1").toLowerCase(Locale.ROOT);
    return "%s.join(%s, %s%s)"
        .formatted(
            sides.get(0),
            sides.get(1),
            joinCondition(join),
            type.equals("inner") ? "" : ", " + string(type));
  }

  static List<String> keysOfSide(Step join, int side) {
    int half = join.keys().size() / 2;
    return join.keys().subList(side * half, (side + 1) * half);
  }
}
