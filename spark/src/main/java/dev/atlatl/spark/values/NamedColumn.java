package dev.atlatl.spark.values;

import dev.atlatl.ConfigValidationException;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;

/** A column that a user named, with its name as the DataFrame spells it. */
public record NamedColumn(String name, String path, Column column, DataType type) {

  /** Resolves as Spark does, but a name with dots needs no backticks if a column has that name. */
  public static NamedColumn resolve(Dataset<?> rows, String name) {
    var resolver = rows.sparkSession().sessionState().conf().resolver();
    List<String> columns = Arrays.asList(rows.columns());
    String path =
        columns.stream()
            .filter(column -> (Boolean) resolver.apply(column, name))
            .map(QuotingUtils::quoteIdentifier)
            .findFirst()
            .orElse(name);
    try {
      Column column = rows.col(path);
      StructField[] fields = rows.select(column).schema().fields();
      if (fields.length == 1) {
        return new NamedColumn(fields[0].name(), path, column, fields[0].dataType());
      }
    } catch (Exception e) {
      // Scala throws this checked exception without declaring it.
      if (!(e instanceof AnalysisException)) {
        throw e;
      }
    }
    throw new ConfigValidationException(
        "'"
            + name
            + "' names no column of the input, or more than one. Its columns are "
            + columns
            + ".");
  }
}
