package dev.atlatl.spark.join;

import dev.atlatl.AtlatlException;
import dev.atlatl.Hit;
import dev.atlatl.spark.values.SparkValues;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Gives the k nearest of a query's matches from each group, given those and their number. */
final class Merge extends JoinFunction {
  private static final long serialVersionUID = 1;

  private final Matches matches;
  private final StructType type;
  private final int k;

  Merge(Matches matches, DataType partial, int k) {
    super(
        "merge_nearest",
        "k=" + k,
        List.of(DataTypes.createArrayType(partial, false), DataTypes.IntegerType),
        matches.type());
    this.matches = matches;
    this.type = matches.type();
    this.k = k;
  }

  @Override
  public ArrayData produceResult(InternalRow row) {
    ArrayData partials = row.getArray(0);
    if (partials.numElements() != row.getInt(1)) {
      throw new AtlatlException(
          "The queries came in another order when Spark computed them again, so their matches"
              + " cannot be merged. Run the job again, or checkpoint the queries first.");
    }
    List<InternalRow> found = new ArrayList<>();
    for (int visit = 0; visit < partials.numElements(); visit++) {
      ArrayData partial = partials.getArray(visit);
      for (int i = 0; i < partial.numElements(); i++) {
        found.add(partial.getStruct(i, type.size()));
      }
    }
    found.sort(
        Comparator.<InternalRow>comparingDouble(match -> match.getFloat(Matches.DISTANCE))
            .thenComparing(this::idOf, Hit::compareIds));
    Object[] nearest = new Object[Math.min(k, found.size())];
    for (int i = 0; i < nearest.length; i++) {
      GenericInternalRow match = new GenericInternalRow(type.size());
      for (int at = 0; at < type.size(); at++) {
        match.update(at, found.get(i).get(at, type.fields()[at].dataType()));
      }
      match.setInt(Matches.RANK, i + 1);
      nearest[i] = match;
    }
    return new GenericArrayData(nearest);
  }

  private Object idOf(InternalRow match) {
    Object id = Objects.requireNonNull(SparkValues.read(match, Matches.ID, matches.id()));
    return id instanceof Number number ? (Object) number.longValue() : id;
  }
}
