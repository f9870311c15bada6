package dev.atlatl.spark.join;

import dev.atlatl.spark.catalyst.Catalyst;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.catalyst.expressions.ApplyFunctionExpression;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A step of the join, which gives an array of rows. It works on Spark's internal values. */
abstract class JoinFunction implements ScalarFunction<ArrayData> {
  static final ArrayData NO_ROWS = new GenericArrayData(new Object[0]);

  private static final long serialVersionUID = 1;

  private final String name;
  private final String settings;
  private final DataType[] inputs;
  private final StructType row;

  /** Two functions of one name and settings are the same to Spark's cache. */
  JoinFunction(String name, String settings, List<DataType> inputs, StructType row) {
    this.name = name;
    this.settings = settings;
    this.inputs = inputs.toArray(DataType[]::new);
    this.row = row;
  }

  final Column of(List<Column> arguments) {
    return ExpressionUtils.column(
        new ApplyFunctionExpression(
            this, Catalyst.seq(arguments.stream().map(ExpressionUtils::expression).toList())));
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final String canonicalName() {
    return toString();
  }

  @Override
  public final DataType[] inputTypes() {
    return inputs.clone();
  }

  @Override
  public final DataType resultType() {
    return DataTypes.createArrayType(row, false);
  }

  @Override
  public final boolean isResultNullable() {
    return false;
  }

  @Override
  public final String toString() {
    return name + "(" + settings + ")";
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof JoinFunction function
        && toString().equals(function.toString())
        && row.equals(function.row);
  }

  @Override
  public final int hashCode() {
    return settings.hashCode();
  }
}
