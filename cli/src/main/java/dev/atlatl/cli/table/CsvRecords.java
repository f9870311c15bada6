package dev.atlatl.cli.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import dev.atlatl.AtlatlException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** The records of a UTF-8 CSV file. */
final class CsvRecords {
  private static final int MAX_COLUMNS = 20_000;

  /**
   * One record that is not blank.
   *
   * @param line where it ends, from 1
   * @param cells trimmed unless quoted, and without the empty ones at the end
   */
  record Line(long line, List<String> cells) {}

  private CsvRecords() {}

  /** The first records as they would be with this delimiter, which may be the wrong one. */
  static List<List<String>> sample(TableFile file, char delimiter, int count) throws IOException {
    try (Stream<Line> lines = parse(open(file), file, delimiter)) {
      return lines.limit(count).map(line -> List.copyOf(line.cells())).toList();
    }
  }

  /** Close the stream unless it is read to its end. */
  static Stream<Line> of(TableFile file, char delimiter) throws IOException {
    return parse(new StrayQuotes(open(file), file, delimiter), file, delimiter);
  }

  private static Reader open(TableFile file) throws IOException {
    return new InputStreamReader(
        BOMInputStream.builder().setInputStream(file.open()).get(), UTF_8.newDecoder());
  }

  private static Stream<Line> parse(Reader text, TableFile file, char delimiter) {
    CsvParserSettings settings = new CsvParserSettings();
    settings.getFormat().setDelimiter(delimiter);
    settings.setLineSeparatorDetectionEnabled(true);
    settings.setCommentProcessingEnabled(false);
    settings.setReadInputOnSeparateThread(false);
    settings.setMaxColumns(MAX_COLUMNS);
    settings.setMaxCharsPerColumn(-1);
    settings.setNullValue("");
    settings.setEmptyValue("");
    settings.setErrorContentLength(0);
    CsvParser parser = new CsvParser(settings);

    try {
      parser.beginParsing(text);
    } catch (TextParsingException e) {
      throw unreadable(file, e);
    }
    return Stream.generate(() -> next(parser, file))
        .takeWhile(Objects::nonNull)
        .filter(line -> !line.cells.isEmpty())
        .onClose(parser::stopParsing);
  }

  private static @Nullable Line next(CsvParser parser, TableFile file) {
    try {
      String[] cells = parser.parseNext();
      if (cells == null) {
        return null;
      }
      int size = cells.length;
      while (size > 0 && cells[size - 1].isEmpty()) {
        size--;
      }
      return new Line(parser.getContext().currentLine(), Arrays.asList(cells).subList(0, size));
    } catch (TextParsingException e) {
      throw unreadable(file, e);
    }
  }

  private static AtlatlException unreadable(TableFile file, TextParsingException e) {
    if (e.getCause() instanceof AtlatlException ours) {
      return ours;
    }
    boolean encoding =
        Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
            .anyMatch(CharacterCodingException.class::isInstance);
    return new AtlatlException(
        encoding
            ? file + " is not UTF-8 text. Save it as \"CSV UTF-8\", or convert it with iconv."
            : "Cannot read %s at line %d: %s"
                .formatted(file, e.getLineIndex() + 1, Objects.requireNonNullElse(e.getCause(), e)),
        e);
  }
}
