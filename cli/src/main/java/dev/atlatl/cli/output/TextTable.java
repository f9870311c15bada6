package dev.atlatl.cli.output;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Aligned columns for people to read. Long values are cut; JSON has them whole. */
final class TextTable {
  private static final int MAX_CELL = 60;
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  private final List<List<String>> lines = new ArrayList<>();
  private final Set<Integer> numeric = new HashSet<>();

  void add(Map<?, ?> row) {
    if (lines.isEmpty()) {
      lines.add(row.keySet().stream().map(TextTable::cell).toList());
    }
    List<String> cells = new ArrayList<>();
    for (Object value : row.values()) {
      if (value instanceof Number || value instanceof Bytes) {
        numeric.add(cells.size());
      }
      cells.add(cell(value));
    }
    lines.add(cells);
  }

  void print(PrintWriter out) {
    int[] widths =
        IntStream.range(0, lines.get(0).size())
            .map(i -> lines.stream().mapToInt(line -> width(line.get(i))).max().orElse(0))
            .toArray();
    lines.add(1, IntStream.of(widths).mapToObj("-"::repeat).toList());
    for (List<String> cells : lines) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        String gap = " ".repeat(widths[i] - width(cells.get(i)));
        line.append(numeric.contains(i) ? gap + cells.get(i) : cells.get(i) + gap).append("  ");
      }
      out.println(line.toString().stripTrailing());
    }
  }

  static void printFields(Map<String, ?> object, PrintWriter out) {
    int width = object.keySet().stream().mapToInt(String::length).max().orElse(0);
    List<TextTable> tables = new ArrayList<>();
    object.forEach(
        (name, value) -> {
          String text = flat(value);
          if (value instanceof List<?> list && !list.isEmpty() && list.get(0) instanceof Map) {
            TextTable table = new TextTable();
            list.forEach(row -> table.add((Map<?, ?>) row));
            tables.add(table);
            text = String.valueOf(list.size());
          }
          if (value != null && !text.isEmpty()) {
            out.println(name + " ".repeat(width + 2 - name.length()) + printable(text));
          }
        });
    for (TextTable table : tables) {
      out.println();
      table.print(out);
    }
  }

  private static String flat(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      return flat(map.entrySet().stream().map(e -> e.getKey() + "=" + flat(e.getValue())).toList());
    }
    return value instanceof List<?> list
        ? list.stream().map(Json::plain).collect(Collectors.joining(", "))
        : Json.plain(value);
  }

  private static String cell(@Nullable Object value) {
    String text = Json.plain(value);
    boolean cut = width(text) > MAX_CELL;
    return printable(
        cut ? text.substring(0, text.offsetByCodePoints(0, MAX_CELL - 1)) + "…" : text);
  }

  /** Stored text must not move the cursor or send the terminal commands. */
  private static String printable(String text) {
    return CONTROL.matcher(text).replaceAll(" ");
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }
}
