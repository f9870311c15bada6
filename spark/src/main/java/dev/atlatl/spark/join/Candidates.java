package dev.atlatl.spark.join;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.Metric;
import dev.atlatl.Query;
import dev.atlatl.filter.Filter;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.spark.values.NamedColumn;
import dev.atlatl.spark.values.SparkTypes;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** A DataFrame to search. A row with a null vector matches nothing. */
record Candidates(Dataset<?> rows, String id, String vector) {

  Dataset<Row> joinTo(
      Join join,
      Metric metric,
      @Nullable String tempDir,
      JoinOptions options,
      JoinSettings settings) {
    if (!options.context.isEmpty()) {
      throw new ConfigValidationException(
          "A DataFrame has no contexts. Build an index with the cel strategy, and join with that.");
    }
    String parent =
        Optional.ofNullable(tempDir)
            .or(settings::tempDir)
            .orElseThrow(
                () ->
                    new ConfigValidationException(
                        "On a cluster, the temporary index needs a folder or s3:// prefix that all"
                            + " nodes reach. Give tempDir, or set "
                            + JoinSettings.TEMP_DIR
                            + "."));
    Query query = options.query;
    List<String> payload = Objects.requireNonNullElse(query.getPayload(), List.of());
    Matches matches = new Matches(typed(id).type(), payload.stream().map(this::typed).toList());
    if (query.getFilter() != null) {
      // Now, and not after the build.
      Filter.compile(
          query.getFilter(),
          new IndexSchema(typed(id), vector, 0, metric, matches.payload(), List.of()));
    }
    Dataset<?> usable = rows.filter(NamedColumn.resolve(rows, vector).column().isNotNull());
    if (usable.isEmpty()) {
      return join.withNothing(matches);
    }
    PinnedIndex index =
        TemporaryIndex.build(
            usable,
            parent,
            settings.storage(options),
            writer -> {
              writer.id(id).vector(vector).payload(payload).metric(metric);
              writer.maxBadFraction(options.skipBadRows ? 1 : 0);
              if (query.getRecall() > 0) {
                writer.recall(query.getRecall());
              }
            });
    // The index has a nested column under its last name.
    return join.with(
        index, query.payload(matches.payload().stream().map(Column::name).toArray(String[]::new)));
  }

  private Column typed(String name) {
    NamedColumn column = NamedColumn.resolve(rows, name);
    return new Column(column.name(), SparkTypes.fromSpark(column.type(), column.name()));
  }
}
