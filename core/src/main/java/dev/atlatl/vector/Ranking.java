package dev.atlatl.vector;

import java.util.Arrays;

/**
 * A list of scores that gives their positions from the smallest up, and sorts only as many as are
 * asked for. Infinite scores are never given.
 */
public final class Ranking {
  private static final Kernels KERNELS = Kernels.ACTIVE;
  private static final int INDEX_BITS = 8;

  private float[] scores = new float[1024];
  private int[] positions = new int[1024];
  private int length;

  private float[] minima = new float[256];
  private int groups;
  private final int[] keys = new int[1 << INDEX_BITS];
  private final int[] ranks = new int[1 << INDEX_BITS];
  private long[] sorted = new long[1 << INDEX_BITS];
  private int taken;
  private int ready;
  private int batch;
  private float end;

  /** The last limit that was found, for how many scores, and at which length. */
  private float knownLimit;

  private int knownCount;
  private int knownLength;

  public void clear() {
    length = 0;
    knownLength = -1;
    start(0);
  }

  public int length() {
    return length;
  }

  /** Makes room for a padded run of scores, and returns where it starts in {@link #scores}. */
  public int extend(int count) {
    if (length + count > scores.length) {
      scores = Arrays.copyOf(scores, 2 * (length + count));
      positions = new int[scores.length];
    }
    length += count;
    return length - count;
  }

  public float[] scores() {
    return scores;
  }

  /** Starts on the scores that were not given yet. About this many will be asked for. */
  public void start(int expected) {
    batch = expected;
    end = Float.POSITIVE_INFINITY;
    taken = 0;
    ready = 0;
  }

  /** The smallest score that was not given yet, or infinity. */
  public float peek() {
    if (taken == ready && batch > 0) {
      sortUpTo(nextLimit());
    }
    return taken == ready ? Float.POSITIVE_INFINITY : scores[(int) sorted[taken]];
  }

  /** Says that no score above this will be asked for, so that one more batch can end the list. */
  public void endAt(float limit) {
    end = limit;
  }

  /**
   * Gives all scores up to the limit, from a padded position on, in no order. Returns how many of
   * {@link #taken} are their positions.
   */
  public int takeAtMost(float limit, int from) {
    int count = KERNELS.collectAtMost(scores, from, length, limit, positions);
    for (int i = 0; i < count; i++) {
      scores[positions[i]] = Float.POSITIVE_INFINITY;
    }
    return count;
  }

  public int[] taken() {
    return positions;
  }

  /** The position of the score that {@link #peek} returned. */
  public int take() {
    int position = (int) sorted[taken++];
    scores[position] = Float.POSITIVE_INFINITY;
    return position;
  }

  /** A limit that at least {@code count} of the scores, and not many more, stay within. */
  public float limitOf(int count) {
    knownLimit = findLimit(count, 2);
    knownCount = count;
    knownLength = length;
    return knownLimit;
  }

  /** After {@link #limitOf}, the limit for a smaller count. */
  public float narrow(int count) {
    return knownLimit == Float.MAX_VALUE ? findLimit(count, 2) : bisect(count, knownLimit);
  }

  /**
   * Slower than {@link #limitOf}, and at most an eighth over the count, but for ties and outliers.
   */
  public float closeLimitOf(int count) {
    return findLimit(count, length);
  }

  private float findLimit(int count, long groupsEach) {
    // The count-th smallest of some group minima is such a limit, and far cheaper to find.
    groups = (int) Math.min(length, Kernels.padded(Math.min(count, length)) * groupsEach);
    if (groups > minima.length) {
      minima = new float[groups];
    }
    float high = KERNELS.minima(scores, length, minima, groups);
    return KERNELS.countAtMost(minima, groups, Float.MAX_VALUE) <= count
        ? Float.MAX_VALUE
        : bisect(count, high);
  }

  private float bisect(int count, float above) {
    float low = minima[KERNELS.argmin(minima, 0, groups)];
    float high = above;
    for (int round = 0; round < 24; round++) {
      float middle = low / 2 + high / 2;
      int within = KERNELS.countAtMost(minima, groups, middle);
      if (within < count) {
        low = middle;
      } else if (within > count + count / 8) {
        high = middle;
      } else {
        return middle;
      }
    }
    return high;
  }

  private float nextLimit() {
    if (end < Float.POSITIVE_INFINITY) {
      return end;
    }
    boolean known = knownLength == length && knownCount >= batch;
    return known ? knownLimit : batch >= length / 2 ? Float.MAX_VALUE : findLimit(batch, 2);
  }

  private void sortUpTo(float limit) {
    taken = 0;
    knownLength = -1;
    ready = KERNELS.collectAtMost(scores, 0, length, limit, positions);
    batch = limit >= Math.min(end, Float.MAX_VALUE) ? 0 : (int) Math.min(length, 2L * batch);
    if (ready > keys.length) {
      sortMany();
    } else {
      sortFew();
    }
  }

  /** Counts ranks in SIMD. An index takes each key's low bits, so near ties may swap. */
  private void sortFew() {
    for (int i = 0; i < ready; i++) {
      keys[i] = ((orderedBits(scores[positions[i]]) >> 1) & -keys.length) | i;
    }
    KERNELS.rank(keys, ready, ranks);
    for (int i = 0; i < ready; i++) {
      sorted[ranks[i]] = positions[i];
    }
  }

  private void sortMany() {
    if (ready > sorted.length) {
      sorted = new long[2 * ready];
    }
    for (int i = 0; i < ready; i++) {
      sorted[i] = (long) orderedBits(scores[positions[i]]) << Integer.SIZE | positions[i];
    }
    Arrays.sort(sorted, 0, ready);
  }

  /** An int that orders as the score does. */
  static int orderedBits(float score) {
    int bits = Float.floatToRawIntBits(score);
    return bits ^ (bits >> 31 >>> 1);
  }
}
