package dev.atlatl.routing;

import dev.atlatl.ShardAssignmentException;
import dev.atlatl.filter.ShardExpression;
import dev.atlatl.schema.Column;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Routes by other columns than the vector, so any shard may hold a query's neighbours. */
record KeyRouter(ToLongFunction<List<@Nullable Object>> rule, int shards) implements Router {

  static KeyRouter explicit(int shards) {
    return new KeyRouter(
        keys -> {
          if (keys.get(0) instanceof Number shard) {
            return shard.longValue();
          }
          throw new ShardAssignmentException("The shard number is null.");
        },
        shards);
  }

  static KeyRouter cel(String expression, List<Column> context, int shards) {
    return new KeyRouter(ShardExpression.compile(expression, context)::evaluate, shards);
  }

  @Override
  public long shardOf(Object id, float[] vector, List<@Nullable Object> keys) {
    return rule.applyAsLong(keys);
  }

  @Override
  public int[] rank(float[] query) {
    return IntStream.range(0, shards).toArray();
  }
}
