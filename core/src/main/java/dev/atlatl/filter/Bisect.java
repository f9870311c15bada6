package dev.atlatl.filter;

import java.util.function.IntPredicate;

/** Binary search by a predicate that is false up to some position and true from there on. */
final class Bisect {
  private Bisect() {}

  /** The first position under {@code size} where it holds, else {@code size}. */
  static int first(int size, IntPredicate holds) {
    int low = 0;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (holds.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
