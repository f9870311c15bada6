package dev.atlatl.spark.advisor.rules;

import dev.atlatl.spark.advisor.plan.Column;
import dev.atlatl.spark.advisor.plan.Operator;
import dev.atlatl.spark.advisor.plan.PlanText;
import dev.atlatl.spark.advisor.plan.Step;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds the parts of an expression that make a small value of a large column. */
final class Reduction {
  /** A narrower column is hardly larger than what would take its place. */
  static final double MIN_INPUT_BYTES = 48;

  private static final String NULL_FROM_NULL =
      "length|octet_length|bit_length|md5|sha1|sha2|crc32|instr|locate|Contains|StartsWith|EndsWith"
          + "|RLIKE|regexp_extract|regexp_count|get_json_object|element_at|array_contains|array_max"
          + "|array_min|levenshtein|parse_url";
  private static final Pattern NULL_SAFE_CALL = Pattern.compile("\\b(?:" + NULL_FROM_NULL + ")\\(");
  private static final Pattern ANY_CALL =
      Pattern.compile("\\b(?:" + NULL_FROM_NULL + "|size|hash|xxhash64|isnull|isnotnull)\\(");
  private static final Pattern SHORT_SUBSTRING =
      Pattern.compile("\\bsubstr(?:ing)?\\((?=[^()]*, \\d{1,2}\\))");
  private static final Pattern ELEMENT = Pattern.compile("\\w+#\\d+\\[\\w+]");
  private static final Pattern AGGREGATE_OR_WINDOW = Pattern.compile("\\bpartial_|windowspec");

  private record Span(int start, int end) {}

  private Reduction() {}

  /**
   * The small expressions that cover every mention of the column in a use, if there are such, and
   * if they would give the same values before the shuffle.
   */
  static Optional<List<String>> in(Trail.Use use, Trail trail, Step shuffle) {
    String expression = use.expression();
    List<String> parts = new ArrayList<>();
    StringBuilder rest = new StringBuilder();
    int done = 0;
    for (Span span : spans(use, trail)) {
      String part = expression.substring(span.start, span.end);
      if (span.start >= done
          && PlanText.ids(part).contains(use.id())
          && canMove(part, use, shuffle)) {
        parts.add(part);
        rest.append(expression, done, span.start);
        done = span.end;
      }
    }
    rest.append(expression.substring(done));
    return PlanText.ids(rest.toString()).contains(use.id()) ? Optional.empty() : Optional.of(parts);
  }

  private static List<Span> spans(Trail.Use use, Trail trail) {
    String expression = use.expression();
    List<Span> spans = new ArrayList<>();
    for (Pattern call : List.of(trail.outerJoin() ? NULL_SAFE_CALL : ANY_CALL, SHORT_SUBSTRING)) {
      call.matcher(expression).results().map(name -> call(expression, name)).forEach(spans::add);
    }
    ELEMENT.matcher(expression).results().forEach(m -> spans.add(new Span(m.start(), m.end())));
    if (!trail.outerJoin() && givesFixedWidth(use)) {
      spans.add(new Span(0, PlanText.definition(expression).length()));
    }
    spans.sort(Comparator.comparingInt(Span::start).thenComparingInt(span -> -span.end));
    return spans;
  }

  private static Span call(String expression, MatchResult name) {
    int close = PlanText.closing(expression, name.end() - 1);
    return new Span(name.start(), Math.min(expression.length(), close + 1));
  }

  private static boolean givesFixedWidth(Trail.Use use) {
    String definition = PlanText.definition(use.expression());
    return use.step().is(Operator.PROJECT)
        && use.step().output().stream()
            .anyMatch(c -> c.fixedWidth() && c.origin().equals(definition));
  }

  private static boolean canMove(String part, Trail.Use use, Step shuffle) {
    List<Long> available = shuffle.output().stream().map(Column::id).toList();
    return !AGGREGATE_OR_WINDOW.matcher(part).find()
        && PlanText.ids(part).stream().allMatch(id -> id == use.id() || available.contains(id));
  }
}
