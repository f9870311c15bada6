package dev.atlatl.filter;

import dev.atlatl.schema.ColumnType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A column, or a field inside a struct column.
 *
 * @param position as {@link ColumnReader} counts
 * @param path the names of the fields that lead to it
 */
record Field(int position, List<String> path, ColumnType type) {
  /** The value of a field whose struct is null. No comparison holds for it. */
  static final Object ABSENT = new Object();

  @Nullable Object valueIn(@Nullable Object column) {
    Object value = column;
    for (String name : path) {
      if (value == null) {
        return ABSENT;
      }
      value = ((Map<?, ?>) value).get(name);
    }
    return value;
  }
}
