package dev.atlatl.cli.table;

import dev.atlatl.AtlatlException;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.TaskCompletionListener;

/**
 * CSV files as a table, one task a file. Spark's own reader cannot skip a title, and would turn 007
 * into 7 and bytes that are not UTF-8 into question marks.
 */
final class CsvTable {
  private CsvTable() {}

  /** The types that all values of a column so far would fit. */
  private static final class Candidates implements Serializable {
    private static final long serialVersionUID = 1;
    final EnumSet<CsvType> types = EnumSet.allOf(CsvType.class);
    boolean hasValues;

    void see(String cell) {
      if (types.size() > 1) {
        String trimmed = CsvType.trim(cell);
        if (!CsvType.isMissing(trimmed)) {
          hasValues = true;
          types.removeIf(type -> !type.accepts(trimmed));
        }
      }
    }
  }

  static Dataset<Row> read(
      SparkSession spark, List<TableFile> files, Set<String> keys, Consumer<String> notes)
      throws IOException {
    List<CsvLayout> layouts = layouts(files, notes);
    List<String> names = layouts.get(0).names();
    JavaRDD<CsvLayout> tasks =
        JavaSparkContext.fromSparkContext(spark.sparkContext()).parallelize(layouts, files.size());
    List<Candidates[]> seen = tasks.map(CsvTable::survey).collect();

    CsvType[] types = new CsvType[names.size()];
    StructType schema = new StructType();
    for (int i = 0; i < types.length; i++) {
      int column = i;
      types[i] =
          narrowest(
              seen.stream().map(columns -> columns[column]).toList(),
              keys.stream().anyMatch(names.get(i)::equalsIgnoreCase));
      schema = schema.add(names.get(i), types[i].spark);
    }
    return spark.createDataFrame(tasks.flatMap(layout -> rows(layout, types)), schema);
  }

  private static List<CsvLayout> layouts(List<TableFile> files, Consumer<String> notes)
      throws IOException {
    List<CsvLayout> layouts = new ArrayList<>();
    for (TableFile file : files) {
      CsvLayout layout = CsvLayout.of(file);
      layouts.add(layout);
      if (!layout.names().equals(layouts.get(0).names())) {
        throw new AtlatlException(
            "%s has the columns %s, but %s has %s. Each file needs the same header."
                .formatted(file, layout.names(), files.get(0), layouts.get(0).names()));
      }
      if (layout.titles() > 0) {
        notes.accept(
            "%s: skipped %d line(s) above the header %s."
                .formatted(file, layout.titles(), layout.names()));
      }
    }
    return layouts;
  }

  private static Candidates[] survey(CsvLayout layout) throws IOException {
    Candidates[] columns = new Candidates[layout.header().size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = new Candidates();
      if (layout.delimiter() != ';') {
        columns[i].types.remove(CsvType.DECIMAL_COMMA);
      }
    }
    try (Stream<List<String>> rows = layout.rows()) {
      rows.forEach(
          cells -> {
            for (int i = 0; i < columns.length; i++) {
              columns[i].see(cells.get(i));
            }
          });
    }
    return columns;
  }

  private static CsvType narrowest(List<Candidates> byFile, boolean key) {
    EnumSet<CsvType> types =
        key ? EnumSet.of(CsvType.LONG, CsvType.STRING) : EnumSet.allOf(CsvType.class);
    byFile.forEach(file -> types.retainAll(file.types));
    return byFile.stream().anyMatch(file -> file.hasValues)
        ? types.iterator().next()
        : CsvType.STRING;
  }

  private static Iterator<Row> rows(CsvLayout layout, CsvType[] types) throws IOException {
    Stream<List<String>> rows = layout.rows();
    TaskContext.get().addTaskCompletionListener((TaskCompletionListener) task -> rows.close());
    return rows.map(
            cells -> {
              Object[] values = new Object[types.length];
              Arrays.setAll(values, i -> types[i].parse(cells.get(i)));
              return RowFactory.create(values);
            })
        .iterator();
  }
}
