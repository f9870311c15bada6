package dev.atlatl.filter;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.atlatl.InvalidQueryException;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.IndexSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Which rows a search may return. Immutable, and cheap to use as a key. */
public final class Filter {
  final Condition condition;

  /** About how much heap it takes, for the caches that hold it. */
  final int bytes;

  private final int hash;

  private Filter(Condition condition, int bytes, int hash) {
    this.condition = condition;
    this.bytes = bytes;
    this.hash = hash;
  }

  /**
   * A CEL expression over the id and the stored columns. Recent ones are remembered.
   *
   * @throws InvalidQueryException if it does not fit the columns or the limits
   */
  public static Filter compile(String cel, IndexSchema schema) {
    Source source = new Source(cel, schema);
    Filter filter = Recent.FILTERS.getIfPresent(source);
    if (filter == null) {
      Condition condition = FilterCompiler.compile(cel, schema);
      filter = new Filter(condition, 512 + 32 * cel.length(), condition.hashCode());
      Recent.FILTERS.put(source, filter);
    }
    return filter;
  }

  /** The rows of one context. See {@link #contextValues}. */
  public static Filter context(IndexSchema schema, Map<String, ?> values) {
    List<@Nullable Object> typed = contextValues(schema, values);
    List<Column> stored = schema.stored();
    List<Condition> parts = new ArrayList<>();
    int bytes = 0;
    for (int i = 0; i < typed.size(); i++) {
      Column column = schema.context().get(i);
      Field field = new Field(stored.indexOf(column), List.of(), column.type());
      Object key = Keys.of(typed.get(i));
      parts.add(new Condition.In(field, ValueSet.equalTo(key)));
      bytes += 256 + (key instanceof String text ? 2 * text.length() : 0);
    }
    Condition condition = new Condition.All(parts);
    return new Filter(condition, bytes, condition.hashCode());
  }

  /**
   * The values in the order and types of the context columns. Text and numbers are converted.
   *
   * @throws InvalidQueryException if a key is missing or unknown, or a value does not fit
   */
  public static List<@Nullable Object> contextValues(IndexSchema schema, Map<String, ?> values) {
    return ContextValues.convert(schema.context(), values);
  }

  public Filter and(Filter other) {
    return new Filter(
        new Condition.All(List.of(condition, other.condition)),
        bytes + other.bytes,
        31 * hash + other.hash);
  }

  /** Whether one row matches, given its values in the order of {@code IndexSchema.stored()}. */
  public boolean test(Object id, List<@Nullable Object> stored) {
    return condition.test(position -> position == ColumnReader.ID ? id : stored.get(position));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Filter that && hash == that.hash && condition.equals(that.condition));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return condition.toString();
  }

  /** Hashed by the text alone, since hashing a schema walks all its columns. */
  private record Source(String cel, IndexSchema schema) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Source that
          && cel.equals(that.cel)
          && Objects.equals(schema, that.schema);
    }

    @Override
    public int hashCode() {
      return cel.hashCode();
    }
  }

  private static final class Recent {
    static final Cache<Source, Filter> FILTERS =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(8 << 20)
            .weigher((Source source, Filter filter) -> filter.bytes)
            .build();
  }
}
