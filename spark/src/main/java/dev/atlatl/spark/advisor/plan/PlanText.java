package dev.atlatl.spark.advisor.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The notation of Spark's plans, in which {@code length(html#10) AS n#23} names columns by id. */
public final class PlanText {
  private static final Pattern ID = Pattern.compile("(?<!=)#(\\d{1,18})L?(?:-T\\d+ms)?");
  private static final Pattern LAST_ID = Pattern.compile(ID.pattern() + "$");
  private static final Pattern ORDER = Pattern.compile(" (ASC|DESC) NULLS (FIRST|LAST)$");
  private static final Pattern OMITTED = Pattern.compile("\\.\\.\\. \\d+ more fields");
  private static final String ALIAS = " AS ";

  private PlanText() {}

  /** The ids of the columns that an expression mentions. */
  public static List<Long> ids(String expression) {
    return ID.matcher(expression).results().map(id -> Long.valueOf(id.group(1))).toList();
  }

  /** An expression for people to read: without ids, a sort direction or secrets. */
  public static String plain(String expression) {
    return Secrets.hide(withoutIds(withoutOrder(expression)));
  }

  /** A sort key without its direction. */
  public static String withoutOrder(String key) {
    return ORDER.matcher(key).replaceAll("");
  }

  /** An expression that is equal wherever the same thing is computed from the same names. */
  public static String withoutIds(String expression) {
    return ID.matcher(expression).replaceAll("");
  }

  /** The expression of {@code expression AS name#1}, or the whole item if it has no alias. */
  public static String definition(String item) {
    int alias = aliasStart(item);
    return alias < 0 ? item : item.substring(0, alias);
  }

  /** The name in {@code expression AS name#1} or {@code name#1}. */
  static String name(String item) {
    int alias = aliasStart(item);
    String name = alias < 0 ? item : item.substring(alias + ALIAS.length());
    boolean generated = name.contains("(");
    return generated ? plain(name) : LAST_ID.matcher(name).replaceFirst("");
  }

  private static int aliasStart(String item) {
    // Generated names can hold " AS " themselves, as in CAST(id AS STRING)#5.
    for (int at = item.indexOf(ALIAS); at >= 0; at = item.indexOf(ALIAS, at + 1)) {
      if (depth(item, at) == 0) {
        return at;
      }
    }
    return item.lastIndexOf(ALIAS);
  }

  /** The id with which an item ends, or -1. */
  static long lastId(String item) {
    Matcher id = LAST_ID.matcher(item);
    return id.find() ? Long.parseLong(id.group(1)) : -1;
  }

  /** Whether an expression is nothing but a column. */
  public static boolean isColumn(String expression) {
    return lastId(expression) >= 0 && ids(expression).size() == 1 && aliasStart(expression) < 0;
  }

  /** Whether an item stands for the end of a list that Spark cut short. */
  static boolean isOmission(String item) {
    return OMITTED.matcher(item).matches();
  }

  /** The items of each outermost {@code [a, b]} in a text. */
  static List<List<String>> lists(String text) {
    List<List<String>> lists = new ArrayList<>();
    for (int open = text.indexOf('['); open >= 0; ) {
      int close = closing(text, open);
      lists.add(split(text.substring(open + 1, close), ","));
      open = text.indexOf('[', close);
    }
    return lists;
  }

  /** The terms of {@code ((a AND b) AND c)}. */
  public static List<String> conjuncts(String condition) {
    if (!condition.startsWith("(") || closing(condition, 0) != condition.length() - 1) {
      return List.of(condition);
    }
    List<String> terms = split(condition.substring(1, condition.length() - 1), " AND ");
    return terms.size() < 2
        ? List.of(condition)
        : terms.stream().flatMap(term -> conjuncts(term).stream()).toList();
  }

  /** Splits at each separator that lies outside all brackets. */
  public static List<String> split(String text, String separator) {
    List<String> items = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int at = 0; at < text.length(); at++) {
      depth = Math.max(0, depth + nesting(text.charAt(at)));
      if (depth == 0 && at >= start && text.startsWith(separator, at)) {
        items.add(text.substring(start, at).strip());
        start = at + separator.length();
      }
    }
    if (start < text.length()) {
      items.add(text.substring(start).strip());
    }
    return items;
  }

  /** Splits a list of items that each end with an id. Names may then hold commas. */
  static List<String> splitColumns(String text) {
    List<String> items = new ArrayList<>();
    String pending = "";
    for (String part : split(text, ",")) {
      pending = pending.isEmpty() ? part : pending + ", " + part;
      if (lastId(pending) >= 0) {
        items.add(pending);
        pending = "";
      }
    }
    return items;
  }

  /** Splits as {@link #splitColumns} does, when names or literals leave brackets unbalanced. */
  static List<String> splitAtIds(String text) {
    return List.of(text.split("(?<=#\\d{1,18}L?), "));
  }

  /** The position of the bracket that closes the one at {@code open}, or the end of the text. */
  public static int closing(String text, int open) {
    int depth = 0;
    for (int at = open; at < text.length(); at++) {
      depth += nesting(text.charAt(at));
      if (depth == 0) {
        return at;
      }
    }
    return text.length();
  }

  /** What follows {@code label} in a text, up to and with the bracket that closes it, or "". */
  static String after(String text, String label) {
    int at = text.indexOf(label);
    if (at < 0) {
      return "";
    }
    int open = at + label.length();
    return text.substring(open, Math.min(text.length(), closing(text, open) + 1));
  }

  private static int depth(String text, int end) {
    return text.substring(0, end).chars().map(c -> nesting((char) c)).sum();
  }

  private static int nesting(char c) {
    return switch (c) {
      case '(', '[' -> 1;
      case ')', ']' -> -1;
      default -> 0;
    };
  }
}
