package dev.atlatl;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row that a search found.
 *
 * @param id a {@code Long} or a {@code String}
 * @param distance exact, in the index's metric
 */
public record Hit(Object id, float distance, Map<String, @Nullable Object> payload) {
  /** Nearest first; ties go to the smaller id. */
  public static final Comparator<Hit> NEAREST_FIRST =
      (a, b) ->
          a.distance == b.distance ? compareIds(a.id, b.id) : Float.compare(a.distance, b.distance);

  /** The k nearest of two lists of hits. */
  public static List<Hit> merge(List<Hit> some, List<Hit> others, int k) {
    return Stream.concat(some.stream(), others.stream()).sorted(NEAREST_FIRST).limit(k).toList();
  }

  /** Numbers by value, strings as {@link String#compareTo} orders them. */
  public static int compareIds(Object a, Object b) {
    return a instanceof Long number
        ? number.compareTo((Long) b)
        : ((String) a).compareTo((String) b);
  }
}
