package dev.atlatl.filter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The distinct keys of one field in order, each with its rows. A range of keys is then one slice of
 * an array. Code 0 stands for an absent value, 1 for null, and the keys follow.
 */
final class Dictionary {
  private static final int ABSENT = 0;
  private static final int NULL = 1;
  private static final int FIRST_KEY = 2;

  /** A column with more distinct text than this for each row is heavy, and is scanned. */
  private static final long MAX_CHARS_PER_ROW = 128;

  private final int rows;
  private final Object[] keys;

  /** The rows of code c are postings[starts[c]] up to postings[starts[c + 1]], ascending. */
  private final int[] starts;

  private final int[] postings;

  /** By row. Empty for the elements of lists, where a row has any number of them. */
  private final int[] codes;

  private Dictionary(int rows, Object[] keys, int[] entryCodes, int @Nullable [] entryRows) {
    this.rows = rows;
    this.keys = keys;
    codes = entryRows == null ? entryCodes : new int[0];
    starts = new int[FIRST_KEY + keys.length + 1];
    for (int code : entryCodes) {
      starts[code + 1]++;
    }
    for (int code = 1; code < starts.length; code++) {
      starts[code] += starts[code - 1];
    }
    postings = new int[entryCodes.length];
    int[] next = starts.clone();
    for (int entry = 0; entry < entryCodes.length; entry++) {
      postings[next[entryCodes[entry]]++] = entryRows == null ? entry : entryRows[entry];
    }
  }

  /** Of a field's values; empty if they are too heavy to keep. */
  static Optional<Dictionary> ofValues(
      Field field, int rows, IntFunction<@Nullable Object> column) {
    Coder coder = new Coder(rows);
    int[] codes = new int[rows];
    for (int row = 0; row < rows && coder.isLight(); row++) {
      codes[row] = coder.code(field.valueIn(column.apply(row)));
    }
    return coder.finish(codes, null);
  }

  /** Of the elements of a field's lists; empty if they are too heavy to keep. */
  static Optional<Dictionary> ofElements(
      Field field, int rows, IntFunction<@Nullable Object> column) {
    Coder coder = new Coder(rows);
    IntStream.Builder codes = IntStream.builder();
    IntStream.Builder entryRows = IntStream.builder();
    for (int row = 0; row < rows && coder.isLight(); row++) {
      if (field.valueIn(column.apply(row)) instanceof List<?> elements) {
        for (int code : elements.stream().mapToInt(coder::code).distinct().toArray()) {
          codes.add(code);
          entryRows.add(row);
        }
      }
    }
    return coder.finish(codes.build().toArray(), entryRows.build().toArray());
  }

  /** For the elements of lists, the set must be a single key. */
  Matches find(ValueSet set) {
    int[] bounds = new int[set.cuts().size() + 4];
    int size = 0;
    if (set.onNull() == ValueSet.Truth.TRUE) {
      bounds[size++] = NULL;
      bounds[size++] = FIRST_KEY;
    }
    if (set.startsInside()) {
      bounds[size++] = FIRST_KEY;
    }
    for (ValueSet.Cut cut : set.cuts()) {
      bounds[size++] = FIRST_KEY + Bisect.first(keys.length, i -> cut.isBelow(keys[i]));
    }
    if (size % 2 == 1) {
      bounds[size++] = FIRST_KEY + keys.length;
    }
    return new Matches(Arrays.copyOf(bounds, size));
  }

  /** The rows of some ranges of codes, counted but not yet collected. */
  final class Matches {
    /** Pairs of a first code and the code after the last. */
    private final int[] bounds;

    final int count;

    private Matches(int[] bounds) {
      this.bounds = bounds;
      int sum = 0;
      for (int i = 0; i < bounds.length; i += 2) {
        sum += starts[bounds[i + 1]] - starts[bounds[i]];
      }
      count = sum;
    }

    /** Walks whichever is smaller: the matches or the candidates. */
    RowSet among(@Nullable RowSet candidates) {
      if (candidates == null) {
        return collect();
      }
      // Testing a candidate costs several times more than setting a bit.
      return candidates.count() < count / 4
          ? candidates.keep(this::contains)
          : collect().and(candidates);
    }

    private boolean contains(int row) {
      if (codes.length == 0) {
        return Arrays.binarySearch(postings, starts[bounds[0]], starts[bounds[1]], row) >= 0;
      }
      int code = codes[row];
      return Bisect.first(bounds.length, i -> bounds[i] > code) % 2 == 1;
    }

    private RowSet collect() {
      if (RowSet.isSparse(count, rows) || (bounds.length == 2 && bounds[1] == bounds[0] + 1)) {
        int[] found = new int[count];
        for (int i = 0, size = 0; i < bounds.length; i += 2) {
          int length = starts[bounds[i + 1]] - starts[bounds[i]];
          System.arraycopy(postings, starts[bounds[i]], found, size, length);
          size += length;
        }
        Arrays.sort(found);
        return RowSet.ofRows(rows, found);
      }
      long[] words = RowSet.emptyWords(rows);
      for (int i = 0; i < bounds.length; i += 2) {
        for (int at = starts[bounds[i]], end = starts[bounds[i + 1]]; at < end; at++) {
          words[postings[at] >>> 6] |= 1L << postings[at];
        }
      }
      return RowSet.ofWords(rows, words);
    }
  }

  /** Numbers the keys as they come, and renumbers them in order at the end. */
  private static final class Coder {
    private final Map<Object, Integer> seen = new HashMap<>();
    private final int rows;
    private long charsLeft;

    Coder(int rows) {
      this.rows = rows;
      charsLeft = Math.min(MAX_CHARS_PER_ROW * rows, Runtime.getRuntime().maxMemory() / 16);
    }

    boolean isLight() {
      return charsLeft >= 0;
    }

    int code(@Nullable Object value) {
      Object key = Keys.of(value);
      if (key == null || key == Field.ABSENT) {
        return key == null ? NULL : ABSENT;
      }
      Integer code = seen.get(key);
      if (code == null) {
        code = FIRST_KEY + seen.size();
        seen.put(key, code);
        charsLeft -= key instanceof String text ? text.length() : 0;
      }
      return code;
    }

    Optional<Dictionary> finish(int[] codes, int @Nullable [] entryRows) {
      if (!isLight()) {
        return Optional.empty();
      }
      List<Map.Entry<Object, Integer>> sorted = new ArrayList<>(seen.entrySet());
      sorted.sort(Map.Entry.comparingByKey(Keys::compare));
      Object[] keys = new Object[sorted.size()];
      int[] sortedCode = new int[FIRST_KEY + keys.length];
      sortedCode[NULL] = NULL;
      for (int i = 0; i < keys.length; i++) {
        keys[i] = sorted.get(i).getKey();
        sortedCode[sorted.get(i).getValue()] = FIRST_KEY + i;
      }
      Arrays.setAll(codes, entry -> sortedCode[codes[entry]]);
      return Optional.of(new Dictionary(rows, keys, codes, entryRows));
    }
  }
}
