package dev.atlatl.cli.table;

import dev.atlatl.AtlatlException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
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
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.TaskCompletionListener;

/**
 * CSV files as a table, one task a file. Spark's own reader cannot skip a title, and would turn 007
 * into 7 and bytes that are not UTF-8 into question marks.
 */
final class CsvTable {
  private CsvTable() {}

  static Dataset<Row> read(
      SparkSession spark, List<TableFile> files, Set<String> keys, Consumer<String> notes)
      throws IOException {
    List<CsvLayout> layouts = layouts(files, notes);
    List<String> names = layouts.get(0).names();
    JavaRDD<CsvLayout> tasks =
        JavaSparkContext.fromSparkContext(spark.sparkContext()).parallelize(layouts, files.size());
    List<CsvColumn[]> seen = tasks.map(CsvTable::survey).collect();

    CsvType[] types = new CsvType[names.size()];
    StructType schema = new StructType();
    for (int i = 0; i < types.length; i++) {
      int position = i;
      String name = names.get(i);
      CsvColumn column =
          seen.stream().map(file -> file[position]).reduce(CsvColumn::merge).orElseThrow();
      boolean isKey = keys.stream().anyMatch(name::equalsIgnoreCase);
      types[i] = column.type(isKey);
      schema = schema.add(name, types[i].spark);
      if (!isKey) {
        column
            .oddValue()
            .ifPresent(
                value ->
                    notes.accept(
                        "The column '%s' is read as text, because it holds '%.40s'."
                            .formatted(name, value)));
      } else if (column.type(false).spark.equals(DataTypes.DoubleType)) {
        notes.accept(
            "The ids in '%s' are read as text, because some have a fraction: 1.0 is not the id 1."
                .formatted(name));
      }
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

  private static CsvColumn[] survey(CsvLayout layout) throws IOException {
    CsvColumn[] columns = new CsvColumn[layout.header().size()];
    Arrays.setAll(columns, i -> new CsvColumn(layout.delimiter()));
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
