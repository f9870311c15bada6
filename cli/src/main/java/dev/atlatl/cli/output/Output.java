package dev.atlatl.cli.output;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.atlatl.AtlatlException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.Map;

/** Prints results in the format that the user chose. Values are those that {@link Json} takes. */
public final class Output {
  /** Rows are printed in batches, so that any number of them fits in memory. */
  private static final int BATCH_ROWS = 1000;

  private final PrintWriter out;
  private final Format format;

  public Output(PrintWriter out, Format format) {
    this.out = out;
    this.format = format;
  }

  public boolean isTable() {
    return format == Format.TABLE;
  }

  /** One object. As a table it has a line for each field, then a table for each list of objects. */
  public void object(Map<String, ?> object) {
    if (isTable()) {
      TextTable.printFields(object, out);
    } else {
      printJson(object);
    }
  }

  /** Objects with the same fields: a table, a JSON array, or a line of JSON for each. */
  public <R extends Map<String, ?>> void rows(Iterable<R> rows) {
    switch (format) {
      case TABLE -> printTable(rows.iterator());
      case JSON -> printJson(rows);
      case JSONL -> {
        long printed = 0;
        for (Map<String, ?> row : rows) {
          printJson(row);
          if (++printed % BATCH_ROWS == 0) {
            flush();
          }
        }
      }
    }
  }

  private void printTable(Iterator<? extends Map<String, ?>> rows) {
    if (!rows.hasNext()) {
      out.println("(no rows)");
    }
    while (rows.hasNext()) {
      TextTable table = new TextTable();
      for (int i = 0; i < BATCH_ROWS && rows.hasNext(); i++) {
        table.add(rows.next());
      }
      table.print(out);
      flush();
    }
  }

  /** A line as it is, whatever the format. */
  public void line(String text) {
    out.println(text);
  }

  /** Fails if anything could not be written, as on a full disk or a closed pipe. */
  public void flush() {
    if (out.checkError()) {
      throw new AtlatlException("Standard output was closed or is full. The results are cut off.");
    }
  }

  private void printJson(Object value) {
    try (JsonGenerator json = Json.FACTORY.createGenerator(out)) {
      if (format == Format.JSON) {
        Separators separators =
            Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withObjectEmptySeparator("")
                .withArrayEmptySeparator("");
        json.setPrettyPrinter(
            new DefaultPrettyPrinter(separators)
                .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE));
      }
      Json.write(json, value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    out.println();
  }
}
