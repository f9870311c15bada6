package dev.atlatl.filter;

import java.lang.ref.SoftReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Evaluates conditions over a shard: the most selective part first, and scans last. */
final class RowSelector {
  private static final long SCAN = 1L << 40;

  private final int storedColumns;
  private final int rows;
  private final ColumnReader columns;
  private final Map<Field, LazyDictionary> values = new ConcurrentHashMap<>();
  private final Map<Field, LazyDictionary> elements = new ConcurrentHashMap<>();

  RowSelector(int storedColumns, int rows, ColumnReader columns) {
    this.storedColumns = storedColumns;
    this.rows = rows;
    this.columns = columns;
  }

  /**
   * How to evaluate one condition.
   *
   * @param cost the most rows that it can match, or {@link #SCAN} and more if it reads rows
   * @param among narrows the candidates, where null means every row
   */
  private record Step(long cost, Function<@Nullable RowSet, RowSet> among) {}

  RowSet select(Condition condition) {
    return plan(condition).among.apply(null);
  }

  private Step plan(Condition condition) {
    if (condition instanceof Condition.All all) {
      return all(cheapestFirst(all.parts()));
    } else if (condition instanceof Condition.Any any) {
      return any(cheapestFirst(any.parts()));
    }
    Optional<Dictionary.Matches> matches = Optional.empty();
    if (condition instanceof Condition.In in) {
      matches =
          values
              .computeIfAbsent(in.field(), field -> new LazyDictionary(field, false))
              .find(in.values());
    } else if (condition instanceof Condition.Has has) {
      matches =
          elements
              .computeIfAbsent(has.list(), field -> new LazyDictionary(field, true))
              .find(ValueSet.equalTo(has.key()));
    }
    return matches
        .map(found -> new Step(found.count, found::among))
        .orElseGet(() -> new Step(SCAN, candidates -> scan(condition, orAll(candidates))));
  }

  private List<Step> cheapestFirst(List<Condition> parts) {
    List<Step> steps = new ArrayList<>(parts.size());
    parts.forEach(part -> steps.add(plan(part)));
    steps.sort(Comparator.comparingLong(Step::cost));
    return steps;
  }

  private Step all(List<Step> steps) {
    if (steps.isEmpty()) {
      return new Step(rows, this::orAll);
    }
    boolean scans = steps.get(steps.size() - 1).cost >= SCAN;
    return new Step(
        steps.get(0).cost + (scans ? SCAN : 0),
        candidates -> {
          RowSet left = candidates;
          for (Step step : steps) {
            left = step.among.apply(left);
          }
          return orAll(left);
        });
  }

  private Step any(List<Step> steps) {
    return new Step(
        steps.stream().mapToLong(Step::cost).sum(),
        candidates -> {
          RowSet found = RowSet.ofRows(rows, new int[0]);
          for (Step step : steps) {
            RowSet known = found;
            RowSet open =
                step.cost < SCAN ? candidates : orAll(candidates).keep(row -> !known.contains(row));
            found = found.or(step.among.apply(open));
          }
          return found;
        });
  }

  private RowSet orAll(@Nullable RowSet candidates) {
    return candidates == null ? RowSet.all(rows) : candidates;
  }

  private RowSet scan(Condition condition, RowSet candidates) {
    List<@Nullable IntFunction<@Nullable Object>> opened =
        new ArrayList<>(Collections.nCopies(storedColumns + 1, null));
    return candidates.keep(
        row ->
            condition.test(
                position -> {
                  IntFunction<@Nullable Object> column = opened.get(position + 1);
                  if (column == null) {
                    column = columns.column(position);
                    opened.set(position + 1, column);
                  }
                  return column.apply(row);
                }));
  }

  /** Built by the first thread that needs it, and given up when the heap runs short. */
  private final class LazyDictionary {
    private final Field field;
    private final boolean ofElements;
    private SoftReference<@Nullable Dictionary> kept = new SoftReference<>(null);
    private boolean heavy;

    LazyDictionary(Field field, boolean ofElements) {
      this.field = field;
      this.ofElements = ofElements;
    }

    Optional<Dictionary.Matches> find(ValueSet set) {
      return get().map(dictionary -> dictionary.find(set));
    }

    private synchronized Optional<Dictionary> get() {
      Optional<Dictionary> dictionary = Optional.ofNullable(kept.get());
      if (dictionary.isEmpty() && !heavy) {
        IntFunction<@Nullable Object> column = columns.column(field.position());
        dictionary =
            ofElements
                ? Dictionary.ofElements(field, rows, column)
                : Dictionary.ofValues(field, rows, column);
        heavy = dictionary.isEmpty();
        kept = new SoftReference<>(dictionary.orElse(null));
      }
      return dictionary;
    }
  }
}
