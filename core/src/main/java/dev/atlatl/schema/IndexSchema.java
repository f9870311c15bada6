package dev.atlatl.schema;

import dev.atlatl.Metric;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * What each row of an index holds.
 *
 * @param id of a string or integer type; the values of all integer types are {@code Long}
 * @param vector the name of the column that the vectors came from
 * @param context the variables of a CEL index's expression, else empty
 */
public record IndexSchema(
    Column id, String vector, int dim, Metric metric, List<Column> payload, List<Column> context)
    implements Serializable {

  public IndexSchema {
    payload = List.copyOf(payload);
    context = List.copyOf(context);
  }

  public boolean hasStringIds() {
    return id.type().kind() == ColumnType.Kind.STRING;
  }

  /** The columns that a shard keeps beside id and vector: the payload, then other context. */
  public List<Column> stored() {
    return Stream.concat(payload.stream(), context.stream()).distinct().toList();
  }
}
