package dev.atlatl.spark.join;

import dev.atlatl.InvalidQueryException;
import dev.atlatl.Query;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.ColumnType;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.spark.values.BadValue;
import dev.atlatl.spark.values.SparkValues;
import dev.atlatl.spark.values.VectorReader;
import dev.atlatl.vector.Distance;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * Makes a query of a row that holds a vector, the row's own id or null, and its context.
 *
 * @param template the settings that all rows share
 * @param context each variable, with the type of the column that holds it
 */
record QueryReader(
    Query template,
    IndexSchema schema,
    VectorReader vectors,
    String vectorName,
    List<Column> context,
    boolean skipsBadRows)
    implements Serializable {
  private static final int VECTOR = 0;
  private static final int SELF = 1;
  private static final int FIRST_CONTEXT = 2;
  private static final ColumnType LONG = ColumnType.of(ColumnType.Kind.LONG);

  /** How many columns it reads. */
  int width() {
    return FIRST_CONTEXT + context.size();
  }

  /** Null for a row that has no matches. The position is for the message about a bad one. */
  @Nullable Query read(InternalRow row, long position) {
    if (row.isNullAt(VECTOR)) {
      return null;
    }
    Query query;
    try {
      float[] vector = vectors.read(row, VECTOR);
      Optional<String> problem = Distance.problemWith(vector, schema.dim(), schema.metric());
      if (problem.isPresent()) {
        throw new BadValue(problem.get());
      }
      query = template.vector(vector);
    } catch (BadValue bad) {
      if (skipsBadRows) {
        return null;
      }
      throw new InvalidQueryException(
          "%s: '%s' has %s. Fix the row, or skip bad rows."
              .formatted(name(row, position), vectorName, bad.getMessage()));
    }
    for (int i = 0; i < context.size(); i++) {
      Column variable = context.get(i);
      query =
          query.context(variable.name(), SparkValues.read(row, FIRST_CONTEXT + i, variable.type()));
    }
    return query;
  }

  /** The id to leave out, as a hit has it. */
  @Nullable Object self(InternalRow row) {
    return SparkValues.read(row, SELF, schema.hasStringIds() ? schema.id().type() : LONG);
  }

  private String name(InternalRow row, long position) {
    Object id = self(row);
    return id != null
        ? "The query with id " + id
        : "Query " + position + " of partition " + TaskContext.getPartitionId();
  }

  /** The settings that differ from the defaults, for a plan. */
  @Override
  public String toString() {
    List<String> shown = new ArrayList<>(List.of("k=" + template.getK()));
    if (template.getRecall() > 0) {
      shown.add("recall=" + template.getRecall());
    }
    if (template.getProbes() > 0) {
      shown.add("probes=" + template.getProbes());
    }
    if (template.getMaxDistance() < Float.POSITIVE_INFINITY) {
      shown.add("maxDistance=" + template.getMaxDistance());
    }
    if (!context.isEmpty()) {
      shown.add("context=" + context.stream().map(Column::name).toList());
    }
    if (skipsBadRows) {
      shown.add("skipBadRows");
    }
    if (template.getFilter() != null) {
      shown.add("filter=" + template.getFilter());
    }
    return String.join(", ", shown);
  }
}
