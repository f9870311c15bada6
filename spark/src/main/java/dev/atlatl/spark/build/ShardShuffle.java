package dev.atlatl.spark.build;

import dev.atlatl.routing.Router;
import dev.atlatl.routing.RoutingPlan;
import dev.atlatl.spark.catalyst.PartitionKeys;
import dev.atlatl.spark.values.BadValue;
import dev.atlatl.spark.values.VectorReader;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.ApplyFunctionExpression;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.classic.ExpressionUtils;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The input with shard n in partition n, and bad rows in one more partition. It stays a DataFrame,
 * so that late fetch can keep heavy payloads out of the shuffle. The shard is never a column.
 */
record ShardShuffle(Dataset<Row> rows, RowReader reader) {
  private static final DataType FLOATS = DataTypes.createArrayType(DataTypes.FloatType);

  static ShardShuffle of(Dataset<Row> input, RowReader reader, RoutingPlan plan) {
    String vector = input.columns()[RowReader.VECTOR];
    Dataset<Row> rows = input;
    RowReader packed = reader.withVectors(new VectorReader(FLOATS, vector));
    if (!(input.schema().apply(vector).dataType() instanceof ArrayType array
        && array.elementType().equals(DataTypes.FloatType))) {
      rows =
          input.withColumn(
              vector,
              call(new Pack(reader.vectors(), typesOf(input, RowReader.VECTOR + 1)), input));
    }
    return new ShardShuffle(
        rows.repartition(
            plan.shards() + 1,
            call(
                new Route(
                    packed,
                    Shared.of(input.sparkSession().sparkContext(), plan),
                    plan.shards(),
                    typesOf(rows, reader.keyedColumns())),
                rows)),
        packed);
  }

  /** Applies a function to the first columns. Unlike a UDF, it sees Spark's values unboxed. */
  private static Column call(ScalarFunction<?> function, Dataset<Row> rows) {
    List<Expression> columns =
        List.copyOf(CollectionConverters.asJava(rows.queryExecution().analyzed().output()));
    return ExpressionUtils.column(
        new ApplyFunctionExpression(
            function,
            CollectionConverters.asScala(columns.subList(0, function.inputTypes().length))
                .toSeq()));
  }

  private static DataType[] typesOf(Dataset<Row> rows, int count) {
    return Arrays.stream(rows.schema().fields())
        .limit(count)
        .map(field -> field.dataType())
        .toArray(DataType[]::new);
  }

  /** Any kind of vector as floats, or null if it is bad. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Pack(VectorReader vectors, DataType[] inputTypes)
      implements ScalarFunction<@Nullable UnsafeArrayData> {
    @Override
    public @Nullable UnsafeArrayData produceResult(InternalRow row) {
      try {
        return UnsafeArrayData.fromPrimitiveArray(vectors.read(row, RowReader.VECTOR));
      } catch (BadValue e) {
        return null;
      }
    }

    @Override
    public DataType resultType() {
      return FLOATS;
    }

    @Override
    public String name() {
      return "atlatl_floats";
    }
  }

  /** A number that Spark's hash sends to the partition of the row's shard. */
  private static final class Route implements ScalarFunction<Integer> {
    private static final long serialVersionUID = 1;

    private final RowReader reader;
    private final Shared<RoutingPlan> plan;
    private final int shards;
    private final DataType[] inputTypes;
    private final int[] keyOfPartition;
    private transient @Nullable Router router;

    Route(RowReader reader, Shared<RoutingPlan> plan, int shards, DataType[] inputTypes) {
      this.reader = reader;
      this.plan = plan;
      this.shards = shards;
      this.inputTypes = inputTypes;
      keyOfPartition = PartitionKeys.of(shards + 1);
    }

    @Override
    public Integer produceResult(InternalRow row) {
      Router rule = router == null ? plan.unpack().router(reader.schema()) : router;
      router = rule;
      long shard =
          reader
              .ifValid(row)
              .map(keyed -> rule.shardOf(keyed.id(), keyed.vector(), keyed.keys()))
              .orElse(-1L);
      return keyOfPartition[shard >= 0 && shard < shards ? (int) shard : shards];
    }

    @Override
    public DataType[] inputTypes() {
      return inputTypes;
    }

    @Override
    public DataType resultType() {
      return DataTypes.IntegerType;
    }

    @Override
    public String name() {
      return "atlatl_shard";
    }
  }
}
