package dev.atlatl.filter;

import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A filter with its negations pushed into the leaves. A leaf that is unknown for a row, such as
 * {@code null < 3}, then simply does not hold, which is CEL's rule for errors under && and ||.
 */
sealed interface Condition {
  /** Whether it holds for a row, given by the positions of its columns. */
  boolean test(IntFunction<@Nullable Object> row);

  record All(List<Condition> parts) implements Condition {
    @Override
    public boolean test(IntFunction<@Nullable Object> row) {
      for (Condition part : parts) {
        if (!part.test(row)) {
          return false;
        }
      }
      return true;
    }
  }

  record Any(List<Condition> parts) implements Condition {
    @Override
    public boolean test(IntFunction<@Nullable Object> row) {
      return parts.stream().anyMatch(part -> part.test(row));
    }
  }

  /** A field's value is in a set. */
  record In(Field field, ValueSet values) implements Condition {
    @Override
    public boolean test(IntFunction<@Nullable Object> row) {
      Object value = field.valueIn(row.apply(field.position()));
      return value != Field.ABSENT && values.contains(Keys.of(value));
    }
  }

  /** A list has an element that equals a key. */
  record Has(Field list, Object key) implements Condition {
    @Override
    public boolean test(IntFunction<@Nullable Object> row) {
      return list.valueIn(row.apply(list.position())) instanceof List<?> elements
          && elements.stream()
              .map(Keys::of)
              .anyMatch(element -> element != null && Keys.compare(element, key) == 0);
    }
  }

  /** Anything else: an expression gives the wanted result. */
  record Interpreted(Formula formula, boolean wanted) implements Condition {
    @Override
    public boolean test(IntFunction<@Nullable Object> row) {
      return formula.gives(wanted, row);
    }
  }
}
