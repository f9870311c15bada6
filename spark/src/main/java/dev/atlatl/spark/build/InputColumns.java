package dev.atlatl.spark.build;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.Sharding;
import dev.atlatl.filter.ShardExpression;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.ColumnType.Kind;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.spark.values.NamedColumn;
import dev.atlatl.spark.values.SparkTypes;
import dev.atlatl.spark.values.VectorReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * The columns that a build reads: id, vector, the routing keys, then the payload.
 *
 * @param rows those columns alone, under names of our own
 */
record InputColumns(Dataset<Row> rows, RowReader reader) {
  private static final Set<Kind> INTEGERS = Set.of(Kind.BYTE, Kind.SHORT, Kind.INTEGER, Kind.LONG);

  static InputColumns resolve(Dataset<?> input, BuildOptions options) {
    NamedColumn id = NamedColumn.resolve(input, options.id);
    NamedColumn vector = NamedColumn.resolve(input, options.vector);
    Column idColumn = typed(id.name(), id);
    if (!INTEGERS.contains(idColumn.type().kind()) && idColumn.type().kind() != Kind.STRING) {
      throw new ConfigValidationException(
          "The id column '"
              + id.name()
              + "' holds "
              + idColumn.type()
              + ". Cast it to bigint or string.");
    }
    List<NamedColumn> selected = new ArrayList<>(List.of(id, vector));
    Map<String, NamedColumn> sources = new HashMap<>();
    List<Column> keys = new ArrayList<>();
    List<Column> context = List.of();
    if (options.sharding instanceof Sharding.Explicit explicit) {
      NamedColumn shard = NamedColumn.resolve(input, explicit.column());
      selected.add(shard);
      keys.add(typed(shard.name(), shard));
      if (!INTEGERS.contains(keys.get(0).type().kind())) {
        throw new ConfigValidationException(
            "The shard column '"
                + shard.name()
                + "' holds "
                + keys.get(0).type()
                + ". Cast it to int.");
      }
    } else if (options.sharding instanceof Sharding.Cel cel) {
      for (String variable : variablesOf(cel)) {
        NamedColumn source =
            NamedColumn.resolve(input, cel.columns().getOrDefault(variable, variable));
        selected.add(source);
        sources.put(variable, source);
        keys.add(typed(variable, source));
      }
      context = keys;
    }
    List<Column> payload = new ArrayList<>();
    for (String name : options.payload) {
      NamedColumn source = NamedColumn.resolve(input, name);
      NamedColumn other = sources.put(source.name(), source);
      Column column = typed(source.name(), source);
      if (payload.contains(column) || (other != null && !other.path().equals(source.path()))) {
        throw new ConfigValidationException(
            "Two columns of the index would be named '"
                + source.name()
                + "'. Leave one out, or rename it.");
      }
      selected.add(source);
      payload.add(column);
    }
    IndexSchema schema =
        new IndexSchema(idColumn, vector.name(), options.dim, options.metric, payload, context);
    var renamed =
        IntStream.range(0, selected.size())
            .mapToObj(
                i ->
                    selected
                        .get(i)
                        .column()
                        .as(i + ":" + selected.get(i).name().replaceAll("\\W", "_")));
    return new InputColumns(
        input.select(renamed.toArray(org.apache.spark.sql.Column[]::new)),
        new RowReader(schema, new VectorReader(vector.type(), vector.name()), keys));
  }

  private static List<String> variablesOf(Sharding.Cel cel) {
    List<String> variables = ShardExpression.variables(cel.expression());
    if (!variables.containsAll(cel.columns().keySet())) {
      throw new ConfigValidationException(
          "Columns are given for "
              + cel.columns().keySet()
              + ", but the expression's variables are "
              + variables
              + ". Make them agree.");
    }
    return variables;
  }

  private static Column typed(String name, NamedColumn source) {
    return new Column(name, SparkTypes.fromSpark(source.type(), source.name()));
  }
}
