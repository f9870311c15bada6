package dev.atlatl.spark.join;

import dev.atlatl.Hit;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.ColumnType;
import dev.atlatl.spark.values.JavaValues;
import dev.atlatl.spark.values.SparkTypes;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The columns that a join adds: id, distance, rank, then the payload. */
record Matches(ColumnType id, List<Column> payload) implements Serializable {
  static final int ID = 0;
  static final int DISTANCE = 1;
  static final int RANK = 2;
  static final int FIRST_PAYLOAD = 3;

  StructType type() {
    StructType type =
        new StructType()
            .add("match_id", SparkTypes.toSpark(id), false)
            .add("distance", DataTypes.FloatType, false)
            .add("rank", DataTypes.IntegerType, false);
    for (Column column : payload) {
      type = type.add(column.name(), SparkTypes.toSpark(column.type()));
    }
    return type;
  }

  ArrayData toSpark(List<Hit> hits) {
    Object[] rows = new Object[hits.size()];
    for (int i = 0; i < rows.length; i++) {
      Hit hit = hits.get(i);
      GenericInternalRow row = new GenericInternalRow(FIRST_PAYLOAD + payload.size());
      row.update(ID, JavaValues.toSpark(hit.id(), id));
      row.setFloat(DISTANCE, hit.distance());
      row.setInt(RANK, i + 1);
      for (int at = 0; at < payload.size(); at++) {
        Column column = payload.get(at);
        row.update(
            FIRST_PAYLOAD + at,
            JavaValues.toSpark(hit.payload().get(column.name()), column.type()));
      }
      rows[i] = row;
    }
    return new GenericArrayData(rows);
  }
}
