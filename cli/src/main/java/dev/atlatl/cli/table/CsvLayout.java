package dev.atlatl.cli.table;

import dev.atlatl.AtlatlException;
import dev.atlatl.cli.table.CsvRecords.Line;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How a CSV file is laid out, as its first records show.
 *
 * @param titles how many records stand above the header
 */
record CsvLayout(TableFile file, char delimiter, int titles, List<String> header)
    implements Serializable {
  private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');
  private static final int SAMPLE_RECORDS = 40;
  private static final Pattern NO_NAME = Pattern.compile("(?s)[-+]?[\\d.,]+|[\\[{].*|.*[]}]");

  /** Takes the delimiter that shows a header earliest, and then the one that splits it most. */
  static CsvLayout of(TableFile file) throws IOException {
    List<CsvLayout> likely = new ArrayList<>();
    List<CsvLayout> plain = new ArrayList<>();
    for (char delimiter : DELIMITERS) {
      List<List<String>> sample = CsvRecords.sample(file, delimiter, SAMPLE_RECORDS);
      if (!sample.isEmpty()) {
        plain.add(new CsvLayout(file, delimiter, 0, sample.get(0)));
        headerPosition(sample)
            .ifPresent(at -> likely.add(new CsvLayout(file, delimiter, at, sample.get(at))));
      }
    }
    return (likely.isEmpty() ? plain : likely)
        .stream()
            .min(
                Comparator.comparingInt(CsvLayout::titles)
                    .thenComparingInt(layout -> -layout.header.size()))
            .orElseThrow(() -> new AtlatlException(file + " is empty. It needs a header line."));
  }

  /** The first record that is as wide as most are. Below a title, it must also look like names. */
  private static Optional<Integer> headerPosition(List<List<String>> sample) {
    int[] widths = sample.stream().mapToInt(List::size).filter(size -> size > 1).sorted().toArray();
    if (2 * widths.length < sample.size() - 2 || widths.length == 0) {
      return Optional.empty();
    }
    int at = 0;
    while (sample.get(at).size() < widths[widths.length / 2]) {
      at++;
    }
    boolean names = sample.get(at).stream().noneMatch(cell -> NO_NAME.matcher(cell).matches());
    return at == 0 || (names && at < sample.size() - 1) ? Optional.of(at) : Optional.empty();
  }

  /** A column without a name gets Spark's, such as _c0. */
  List<String> names() {
    List<String> names = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (String cell : header) {
      String name = cell.isBlank() ? "_c" + names.size() : CsvType.trim(cell);
      if (name.indexOf('\0') >= 0) {
        throw new AtlatlException(file + " is not UTF-8 text. Save it as \"CSV UTF-8\".");
      }
      if (!seen.add(name.toLowerCase(Locale.ROOT))) {
        throw new AtlatlException(file + " has two columns named '" + name + "'. Rename one.");
      }
      names.add(name);
    }
    return names;
  }

  /** The cells of each record under the header, one for each column. */
  Stream<List<String>> rows() throws IOException {
    return CsvRecords.of(file, delimiter)
        .skip(titles + 1L)
        .filter(line -> header.size() == 1 || !line.cells().equals(header)) // from joined files
        .map(this::padded);
  }

  private List<String> padded(Line line) {
    if (line.cells().size() > header.size()) {
      throw new AtlatlException(
          "%s, line %d: %d cells under a header of %d. Put double quotes around a value that holds '%s', such as a vector."
              .formatted(file, line.line(), line.cells().size(), header.size(), delimiter));
    }
    List<String> cells = new ArrayList<>(line.cells());
    while (cells.size() < header.size()) {
      cells.add("");
    }
    return cells;
  }
}
