package dev.atlatl.filter;

import dev.atlatl.InvalidQueryException;
import dev.cel.common.CelErrorCode;
import dev.cel.common.values.CelByteString;
import dev.cel.common.values.NullValue;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.Program;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** An expression that CEL's interpreter evaluates, one row at a time. */
final class Formula {
  /** Of all its macros together, on one row. */
  static final int MAX_ITERATIONS = 10_000;

  private final String text;
  private final Map<String, Field> variables;
  private final Program program;

  Formula(String text, Map<String, Field> variables, Program program) {
    this.text = text;
    this.variables = variables;
    this.program = program;
  }

  Object evaluate(IntFunction<@Nullable Object> row) throws CelEvaluationException {
    // Read here, or the interpreter would take a damaged shard for a row that does not match.
    Map<String, Object> values = new HashMap<>();
    variables.forEach((name, field) -> values.put(name, toCel(row.apply(field.position()))));
    return program.eval(values);
  }

  /** False where it has no value, as for a null operand or a missing key. */
  boolean gives(boolean wanted, IntFunction<@Nullable Object> row) {
    try {
      return evaluate(row) instanceof Boolean result && result == wanted;
    } catch (CelEvaluationException e) {
      if (e.getErrorCode() == CelErrorCode.ITERATION_BUDGET_EXCEEDED) {
        throw new InvalidQueryException(
            "The filter \"%s\" visits over %d list elements in one row. Simplify it."
                .formatted(Syntax.shorten(text), MAX_ITERATIONS));
      }
      return false;
    }
  }

  private static Object toCel(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(Formula::toCel).toList();
    } else if (value instanceof Map<?, ?> map) {
      Map<Object, Object> converted = new LinkedHashMap<>();
      map.forEach((key, entry) -> converted.put(toCel(key), toCel(entry)));
      return converted;
    } else if (value instanceof byte[] bytes) {
      return CelByteString.of(bytes);
    } else if (value instanceof BigDecimal decimal) {
      return decimal.doubleValue();
    }
    return Objects.requireNonNullElse(Keys.of(value), NullValue.NULL_VALUE);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Formula that
        && text.equals(that.text)
        && variables.equals(that.variables);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }
}
