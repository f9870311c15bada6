package dev.atlatl.cli.table;

import dev.atlatl.AtlatlException;
import java.io.IOException;
import java.io.Reader;

/**
 * Passes CSV text on, and refuses a quote that opens a cell but has no partner. The parser would
 * take the rows after it for that cell's text.
 */
final class StrayQuotes extends Reader {
  private enum Place {
    BEFORE_CELL,
    PLAIN,
    QUOTED,
    /** It closes the cell, unless it is the first of two. */
    AFTER_QUOTE,
    AFTER_CELL
  }

  private final Reader text;
  private final TableFile file;
  private final char delimiter;
  private Place place = Place.BEFORE_CELL;
  private char previous;
  private long line = 1;
  private long openedOn;

  StrayQuotes(Reader text, TableFile file, char delimiter) {
    this.text = text;
    this.file = file;
    this.delimiter = delimiter;
  }

  @Override
  public int read(char[] buffer, int offset, int length) throws IOException {
    int count = text.read(buffer, offset, length);
    if (count < 0 && place == Place.QUOTED) {
      throw stray();
    }
    for (int i = offset; i < offset + count; i++) {
      place = after(buffer[i]);
      line += buffer[i] == '\r' || (buffer[i] == '\n' && previous != '\r') ? 1 : 0;
      previous = buffer[i];
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    text.close();
  }

  private Place after(char next) {
    if (place == Place.QUOTED) {
      return next == '"' ? Place.AFTER_QUOTE : place;
    } else if (next == delimiter || next == '\n' || next == '\r') {
      return Place.BEFORE_CELL;
    } else if (place == Place.PLAIN) {
      return place;
    } else if (place == Place.BEFORE_CELL) {
      openedOn = line;
      return next == '"' ? Place.QUOTED : next <= ' ' ? place : Place.PLAIN;
    } else if (place == Place.AFTER_QUOTE && next == '"') {
      return Place.QUOTED;
    } else if (next <= ' ') {
      return Place.AFTER_CELL;
    } else if (line > openedOn) {
      throw stray();
    }
    return Place.PLAIN; // Within one line, as in: "Hello" she said
  }

  private AtlatlException stray() {
    return new AtlatlException(
        "%s, line %d: a cell opens with a quote that does not close. Put quotes around the whole cell, and double those in it."
            .formatted(file, openedOn));
  }
}
