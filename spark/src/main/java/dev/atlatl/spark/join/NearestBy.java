package dev.atlatl.spark.join;

import static dev.atlatl.spark.join.Side.ROW;
import static dev.atlatl.spark.join.Side.VECTOR;
import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.monotonically_increasing_id;

import dev.atlatl.BadRowsException;
import dev.atlatl.Metric;
import dev.atlatl.spark.join.JoinSettings.Rewrite;
import dev.atlatl.vector.Distance;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.StructType;
import org.slf4j.LoggerFactory;

/**
 * Spark's {@code NEAREST BY}, through a temporary index. Spark's own join runs if the sides turn
 * out too small, or the right one has vectors that no index holds.
 */
record NearestBy(
    SparkSession spark, Side left, Side right, IndexedNearest.Spec spec, StructType output) {
  private static final String MATCH_VECTOR = "match_vector";
  private static final String MATCH_ROW = "match_row";

  RDD<InternalRow> run() {
    boolean always = new JoinSettings(spark).rewrite() == Rewrite.ALWAYS;
    if (always || Payoff.pays(left.rows(), right.rows())) {
      try {
        return unpacked(byIndex());
      } catch (BadRowsException e) {
        LoggerFactory.getLogger(NearestBy.class)
            .warn("APPROX NEAREST compares all pairs, without an index. {}", e.getMessage());
      }
    }
    return unpacked(byCrossJoin());
  }

  private Dataset<Row> byIndex() {
    Metric metric = spec.metric();
    Dataset<Row> queries =
        left.with(left.rows().map(row -> searchable(row, metric))).toDataFrame(spark);
    Dataset<Row> rows =
        right
            .with(right.rows().filter(row -> isRanked(row, metric)))
            .toDataFrame(spark)
            .withColumn("id", monotonically_increasing_id());
    NearestJoin join =
        NearestJoin.of(queries, VECTOR)
            .against(rows, "id", VECTOR)
            .metric(metric)
            .payload(ROW)
            .k(spec.k());
    return (spec.outer() ? join.keepUnmatched() : join).run();
  }

  private Dataset<Row> byCrossJoin() {
    return left.toDataFrame(spark)
        .nearestByJoin(
            right.toDataFrame(spark).toDF(MATCH_VECTOR, MATCH_ROW),
            call_function(Ranking.functionOf(spec.metric()), col(VECTOR), col(MATCH_VECTOR)),
            spec.k(),
            "exact",
            spec.metric() == Metric.L2 ? "distance" : "similarity",
            spec.outer() ? "leftouter" : "inner");
  }

  /** Whether Spark's function gives anything but null for this row's vector. */
  private static boolean isRanked(InternalRow row, Metric metric) {
    if (row.isNullAt(0)) {
      return false;
    }
    ArrayData vector = row.getArray(0);
    boolean zero = true;
    for (int i = 0; i < vector.numElements(); i++) {
      if (vector.isNullAt(i)) {
        return false;
      }
      zero = zero && vector.getFloat(i) * vector.getFloat(i) == 0;
    }
    return !(zero && metric == Metric.COSINE);
  }

  /**
   * Spark gives k matches even to a query whose rankings are NaN or infinite, and so mostly tie. It
   * is searched by the direction of its largest parts.
   */
  private static InternalRow searchable(InternalRow row, Metric metric) {
    if (!isRanked(row, metric)) {
      return new GenericInternalRow(new Object[] {null, row.getBinary(1)});
    }
    float[] vector = row.getArray(0).toFloatArray();
    if (Distance.problemWith(vector, vector.length, metric).isEmpty()) {
      return row;
    }
    float largest = 0;
    for (float value : vector) {
      largest = Math.max(largest, Math.abs(value));
    }
    for (int i = 0; i < vector.length; i++) {
      float scaled = vector[i] / largest;
      vector[i] = Float.isNaN(scaled) ? Math.copySign(1, vector[i]) : scaled;
    }
    return new GenericInternalRow(
        new Object[] {UnsafeArrayData.fromPrimitiveArray(vector), row.getBinary(1)});
  }

  private RDD<InternalRow> unpacked(Dataset<Row> pairs) {
    int leftColumns = left.columns();
    int rightColumns = right.columns();
    StructType type = output;
    return pairs
        .select(ROW, MATCH_ROW)
        .queryExecution()
        .toRdd()
        .toJavaRDD()
        .mapPartitions(
            partition -> {
              UnsafeProjection flatten = UnsafeProjection.create(type);
              return Side.map(
                  partition,
                  pair ->
                      flatten.apply(
                          new JoinedRow(
                              unpack(pair, 0, leftColumns), unpack(pair, 1, rightColumns))));
            })
        .rdd();
  }

  private static InternalRow unpack(InternalRow pair, int at, int columns) {
    if (pair.isNullAt(at)) {
      return new GenericInternalRow(columns);
    }
    byte[] bytes = pair.getBinary(at);
    UnsafeRow row = new UnsafeRow(columns);
    row.pointTo(bytes, bytes.length);
    return row;
  }
}
