package dev.atlatl.filter;

import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a shard, as a bitmap and as a list. Each form is made when first asked for. The
 * arrays are shared: do not change them.
 */
public final class RowSet {
  private final int shardRows;
  private final int count;
  private volatile long @Nullable [] words;
  private volatile int @Nullable [] rows;

  private RowSet(int shardRows, int count, long @Nullable [] words, int @Nullable [] rows) {
    this.shardRows = shardRows;
    this.count = count;
    this.words = words;
    this.rows = rows;
  }

  static RowSet ofRows(int shardRows, int[] ascending) {
    return new RowSet(shardRows, ascending.length, null, ascending);
  }

  static RowSet ofWords(int shardRows, long[] words) {
    int count = 0;
    for (long word : words) {
      count += Long.bitCount(word);
    }
    return new RowSet(shardRows, count, words, null);
  }

  static RowSet all(int shardRows) {
    long[] words = emptyWords(shardRows);
    Arrays.fill(words, -1L);
    if (shardRows % 64 != 0) {
      words[words.length - 1] = (1L << shardRows) - 1;
    }
    return new RowSet(shardRows, shardRows, words, null);
  }

  static long[] emptyWords(int shardRows) {
    return new long[(shardRows + 63) >>> 6];
  }

  /** Whether sorting so many rows is cheaper than a pass over the bitmap. */
  static boolean isSparse(int count, int shardRows) {
    return count <= shardRows >>> 9;
  }

  public int count() {
    return count;
  }

  /** Row r is bit {@code r % 64} of word {@code r / 64}. */
  public long[] words() {
    long[] result = words;
    if (result == null) {
      result = emptyWords(shardRows);
      for (int row : rows()) {
        result[row >>> 6] |= 1L << row;
      }
      words = result;
    }
    return result;
  }

  /** Ascending. */
  public int[] rows() {
    int[] result = rows;
    if (result == null) {
      result = new int[count];
      long[] bits = words();
      for (int i = 0, next = 0; i < bits.length; i++) {
        for (long word = bits[i]; word != 0; word &= word - 1) {
          result[next++] = 64 * i + Long.numberOfTrailingZeros(word);
        }
      }
      rows = result;
    }
    return result;
  }

  /** Its size once both forms are made. */
  long bytes() {
    return shardRows / 8 + 4L * count;
  }

  RowSet keep(IntPredicate wanted) {
    int[] kept = new int[count];
    int size = 0;
    for (int row : rows()) {
      if (wanted.test(row)) {
        kept[size++] = row;
      }
    }
    return ofRows(shardRows, Arrays.copyOf(kept, size));
  }

  RowSet and(RowSet other) {
    if (other.count < count) {
      return other.and(this);
    }
    if (isSparse(count, shardRows)) {
      return keep(other::contains);
    }
    long[] result = words().clone();
    long[] theirs = other.words();
    for (int i = 0; i < result.length; i++) {
      result[i] &= theirs[i];
    }
    return ofWords(shardRows, result);
  }

  RowSet or(RowSet other) {
    if (count == 0) {
      return other;
    }
    if (isSparse(count + other.count, shardRows)) {
      int[] added = other.keep(row -> !contains(row)).rows();
      int[] both = Arrays.copyOf(rows(), count + added.length);
      System.arraycopy(added, 0, both, count, added.length);
      Arrays.sort(both);
      return ofRows(shardRows, both);
    }
    long[] result = words().clone();
    long[] theirs = other.words();
    for (int i = 0; i < result.length; i++) {
      result[i] |= theirs[i];
    }
    return ofWords(shardRows, result);
  }

  boolean contains(int row) {
    long[] bits = words;
    return bits == null
        ? Arrays.binarySearch(rows(), row) >= 0
        : (bits[row >>> 6] & (1L << row)) != 0;
  }
}
