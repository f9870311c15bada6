package dev.atlatl.spark.join;

import dev.atlatl.Query;
import dev.atlatl.search.OpenSnapshot;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/**
 * Gives a row for each group of shards that a query must visit, and at least one. The query's
 * number follows its columns. It loads no shard.
 */
final class Route extends IndexFunction {
  private static final long serialVersionUID = 1;

  private static final StructType VISIT =
      new StructType()
          .add("task", DataTypes.IntegerType, false)
          .add("leads", DataTypes.BooleanType, false)
          .add("visits", DataTypes.IntegerType, false)
          .add("group", DataTypes.IntegerType, false)
          .add("shards", DataTypes.createArrayType(DataTypes.IntegerType, false), false);

  private final ShardGroups groups;

  Route(
      PinnedIndex index,
      Duration keepOpen,
      QueryReader reader,
      List<DataType> inputs,
      ShardGroups groups) {
    super("route_to_shards", index, keepOpen, reader, inputs, VISIT);
    this.groups = groups;
  }

  @Override
  public ArrayData produceResult(InternalRow row) {
    long number = row.getLong(reader.width());
    Query query = read(row);
    int[] shards =
        query == null ? new int[0] : withIndex(OpenIndexes.WHOLE, index -> shardsOf(index, query));
    List<int[]> parts = shards.length == 0 ? List.of(shards) : groups.split(shards);
    Object[] visits = new Object[parts.size()];
    int leader = Math.floorMod(number, visits.length);
    for (int i = 0; i < visits.length; i++) {
      int[] part = parts.get(i);
      int group =
          part.length == 0 ? Math.floorMod(number, groups.groups()) : groups.groupOf(part[0]);
      visits[i] =
          new GenericInternalRow(
              new Object[] {
                groups.keyOf(group, number),
                i == leader,
                visits.length,
                group,
                UnsafeArrayData.fromPrimitiveArray(part)
              });
    }
    return new GenericArrayData(visits);
  }

  /** Those that a search of the whole index would take, ascending. */
  private static int[] shardsOf(OpenSnapshot index, Query query) {
    int[] likeliest =
        index.planner().plan(query, Objects.requireNonNull(query.getVector())).scope().shards();
    long rows =
        Arrays.stream(likeliest).mapToLong(n -> index.manifest().shards().get(n).rows()).sum();
    boolean tooFew = rows <= query.getK() && query.getProbes() == 0;
    return Arrays.stream(tooFew ? index.planner().scopeOf(query).shards() : likeliest)
        .sorted()
        .toArray();
  }
}
