package dev.atlatl.spark.join;

import dev.atlatl.spark.catalyst.Catalyst;
import java.util.Iterator;
import java.util.function.UnaryOperator;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.TableScan;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.math.BigInt;

/**
 * One side of an {@link IndexedNearest}, as a vector and a row. The row is the other columns in
 * Spark's own bytes, which an index returns unchanged whatever their types.
 *
 * @param columns how many the row has
 * @param bytes as Spark estimates them
 */
record Side(JavaRDD<InternalRow> rows, int columns, long bytes) {
  static final String VECTOR = "vector";
  static final String ROW = "row";

  private static final StructType SCHEMA =
      new StructType()
          .add(VECTOR, DataTypes.createArrayType(DataTypes.FloatType))
          .add(ROW, DataTypes.BinaryType);

  static Side of(SparkPlan plan, Attribute vector) {
    Seq<Attribute> input = plan.output();
    Seq<Expression> others = Catalyst.seq(IndexedNearest.without(vector, input));
    int at = Catalyst.ordinal(Catalyst.list(input), vector);
    JavaRDD<InternalRow> rows =
        plan.execute()
            .toJavaRDD()
            .mapPartitions(
                partition -> {
                  UnsafeProjection pack = UnsafeProjection.create(others, input);
                  return map(
                      partition,
                      row ->
                          new GenericInternalRow(
                              new Object[] {
                                row.isNullAt(at) ? null : row.getArray(at),
                                pack.apply(row).copy().getBytes()
                              }));
                });
    BigInt most = BigInt.apply(Long.MAX_VALUE);
    BigInt bytes =
        plan.logicalLink().isDefined() ? plan.logicalLink().get().stats().sizeInBytes() : most;
    return new Side(rows, others.size(), bytes.min(most).longValue());
  }

  static Iterator<InternalRow> map(Iterator<InternalRow> rows, UnaryOperator<InternalRow> change) {
    return CollectionConverters.asJava(CollectionConverters.asScala(rows).map(change::apply));
  }

  Side with(JavaRDD<InternalRow> changed) {
    return new Side(changed, columns, bytes);
  }

  /** With its size, by which Spark chooses the side of a cross join to broadcast. */
  Dataset<Row> toDataFrame(SparkSession spark) {
    return spark.baseRelationToDataFrame(new Relation(spark, this));
  }

  private static final class Relation extends BaseRelation implements TableScan {
    private final SparkSession spark;
    private final Side side;

    Relation(SparkSession spark, Side side) {
      this.spark = spark;
      this.side = side;
    }

    @Override
    public SQLContext sqlContext() {
      return spark.sqlContext();
    }

    @Override
    public StructType schema() {
      return SCHEMA;
    }

    @Override
    public long sizeInBytes() {
      return side.bytes;
    }

    @Override
    public boolean needConversion() {
      return false;
    }

    /** Without conversion, Spark expects internal rows under this type. */
    @Override
    @SuppressWarnings("unchecked")
    public RDD<Row> buildScan() {
      return (RDD<Row>) (RDD<?>) side.rows.rdd();
    }
  }
}
