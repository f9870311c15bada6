package dev.atlatl.filter;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Ranges of {@link Keys}. Going up through the keys, each cut switches between inside and outside.
 *
 * @param startsInside whether the keys below the first cut belong to it
 * @param onNull what the comparison gives for null
 */
record ValueSet(boolean startsInside, List<Cut> cuts, Truth onNull) {
  enum Truth {
    TRUE,
    FALSE,
    UNKNOWN
  }

  /** The place just before or just after a key. */
  record Cut(Object key, boolean after) {
    boolean isBelow(Object other) {
      int order = Keys.compare(key, other);
      return order < 0 || (order == 0 && !after);
    }
  }

  static ValueSet equalTo(@Nullable Object key) {
    return key == null
        ? new ValueSet(false, List.of(), Truth.TRUE)
        : new ValueSet(false, List.of(new Cut(key, false), new Cut(key, true)), Truth.FALSE);
  }

  static ValueSet anyOf(Collection<@Nullable Object> keys) {
    TreeSet<Object> sorted = new TreeSet<>(Keys::compare);
    keys.stream().filter(Objects::nonNull).forEach(sorted::add);
    List<Cut> cuts = new ArrayList<>();
    sorted.forEach(key -> Collections.addAll(cuts, new Cut(key, false), new Cut(key, true)));
    return new ValueSet(false, cuts, keys.contains(null) ? Truth.TRUE : Truth.FALSE);
  }

  static ValueSet below(Object key, boolean inclusive) {
    return new ValueSet(true, List.of(new Cut(key, inclusive)), Truth.UNKNOWN);
  }

  static ValueSet above(Object key, boolean inclusive) {
    Cut from = new Cut(key, !inclusive);
    // NaN sorts after infinity, but is not greater than anything.
    List<Cut> cuts =
        key instanceof Double
            ? List.of(from, new Cut(Double.POSITIVE_INFINITY, true))
            : List.of(from);
    return new ValueSet(false, cuts, Truth.UNKNOWN);
  }

  static ValueSet startingWith(String prefix) {
    int last = prefix.length() - 1;
    while (last >= 0 && prefix.charAt(last) == Character.MAX_VALUE) {
      last--;
    }
    if (last < 0) {
      return above(prefix, true);
    }
    String next = prefix.substring(0, last) + (char) (prefix.charAt(last) + 1);
    return new ValueSet(
        false, List.of(new Cut(prefix, false), new Cut(next, false)), Truth.UNKNOWN);
  }

  ValueSet negate() {
    Truth negated =
        switch (onNull) {
          case TRUE -> Truth.FALSE;
          case FALSE -> Truth.TRUE;
          case UNKNOWN -> Truth.UNKNOWN;
        };
    return new ValueSet(!startsInside, cuts, negated);
  }

  boolean contains(@Nullable Object key) {
    if (key == null) {
      return onNull == Truth.TRUE;
    }
    int passed = Bisect.first(cuts.size(), i -> !cuts.get(i).isBelow(key));
    return startsInside == (passed % 2 == 0);
  }
}
