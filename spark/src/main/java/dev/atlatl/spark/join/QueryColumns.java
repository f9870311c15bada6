package dev.atlatl.spark.join;

import static org.apache.spark.sql.functions.lit;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.InvalidQueryException;
import dev.atlatl.Query;
import dev.atlatl.filter.Filter;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.search.QueryPlanner;
import dev.atlatl.snapshot.ShardFiles;
import dev.atlatl.snapshot.SnapshotStore;
import dev.atlatl.spark.values.NamedColumn;
import dev.atlatl.spark.values.SparkTypes;
import dev.atlatl.spark.values.VectorReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StringType;
import org.jspecify.annotations.Nullable;

/** The queries' columns that a search reads. Whatever no row could pass fails here, at once. */
final class QueryColumns {
  private final JoinOptions options;
  private final NamedColumn vector;
  private final VectorReader vectors;
  private final @Nullable NamedColumn self;
  private final Map<String, NamedColumn> context = new LinkedHashMap<>();

  /** The columns and their types, in the order of the reader. */
  record Bound(QueryReader reader, List<Column> columns, List<DataType> types, Matches matches) {}

  QueryColumns(Dataset<?> queries, JoinOptions options) {
    this.options = options;
    vector = NamedColumn.resolve(queries, options.vector);
    vectors = new VectorReader(vector.type(), vector.name());
    self = options.self == null ? null : NamedColumn.resolve(queries, options.self);
    if (self != null
        && !(self.type() instanceof IntegralType || self.type() instanceof StringType)) {
      throw new ConfigValidationException(
          "The id column '%s' holds %s. Cast it to bigint or string."
              .formatted(self.name(), self.type().simpleString()));
    }
    options.context.forEach(
        (name, column) -> context.put(name, NamedColumn.resolve(queries, column)));
  }

  Bound bind(PinnedIndex index, Query given) {
    IndexSchema schema = index.manifest().schema();
    DataType idType = schema.hasStringIds() ? DataTypes.StringType : DataTypes.LongType;
    List<Column> columns = new ArrayList<>();
    List<DataType> types = new ArrayList<>(List.of(vector.type(), idType));
    columns.add(vector.column());
    columns.add((self == null ? lit(null) : self.column()).try_cast(idType));
    List<dev.atlatl.schema.Column> variables = new ArrayList<>();
    context.forEach(
        (name, column) -> {
          columns.add(column.column());
          types.add(column.type());
          variables.add(
              new dev.atlatl.schema.Column(
                  spelledAsIn(schema.context(), name),
                  SparkTypes.fromSpark(column.type(), column.name())));
        });
    Query query = given;
    if (query.getPayload() != null) {
      query =
          query.payload(
              query.getPayload().stream()
                  .map(name -> spelledAsIn(schema.payload(), name))
                  .toArray(String[]::new));
    }
    int[] payload = check(index, query, variables);
    return new Bound(
        new QueryReader(query, schema, vectors, vector.name(), variables, options.skipBadRows),
        columns,
        types,
        new Matches(
            schema.id().type(), Arrays.stream(payload).mapToObj(schema.payload()::get).toList()));
  }

  /** Plans a made-up query, and returns the positions of its payload. */
  private static int[] check(
      PinnedIndex index, Query query, List<dev.atlatl.schema.Column> variables) {
    IndexSchema schema = index.manifest().schema();
    if (!variables.isEmpty()) {
      if (query.isAllContexts()) {
        throw new InvalidQueryException(
            "The join has context columns and asks for all contexts. Choose one.");
      }
      Map<String, @Nullable Object> nulls = new HashMap<>();
      variables.forEach(variable -> nulls.put(variable.name(), null));
      Filter.contextValues(schema, nulls);
    }
    float[] ones = new float[schema.dim()];
    Arrays.fill(ones, 1);
    try (SnapshotStore store = index.address().store();
        ShardFiles files = new ShardFiles(store, index.manifest())) {
      return new QueryPlanner(files)
          .plan(variables.isEmpty() ? query : query.allContexts(), ones)
          .scope()
          .payload();
    }
  }

  /** As in Spark, a column may be named in any case. */
  private static String spelledAsIn(List<dev.atlatl.schema.Column> columns, String name) {
    List<String> names = columns.stream().map(dev.atlatl.schema.Column::name).toList();
    return names.contains(name)
        ? name
        : names.stream().filter(name::equalsIgnoreCase).findFirst().orElse(name);
  }
}
