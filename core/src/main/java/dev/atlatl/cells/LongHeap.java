package dev.atlatl.cells;

import java.util.Arrays;

/** A binary min-heap of longs, without boxing. */
final class LongHeap {
  private long[] heap = new long[128];
  private int size;

  void clear() {
    size = 0;
  }

  boolean isEmpty() {
    return size == 0;
  }

  long peek() {
    return heap[1];
  }

  void add(long value) {
    if (++size == heap.length) {
      heap = Arrays.copyOf(heap, 2 * size);
    }
    siftUp(size, value);
  }

  /** Moves the hole to the bottom first, which takes no branch that depends on the values. */
  long remove() {
    long least = heap[1];
    long last = heap[size--];
    int hole = 1;
    while (2 * hole <= size) {
      int child = 2 * hole + (int) (((heap[2 * hole + 1] >> 1) - (heap[2 * hole] >> 1)) >>> 63);
      child = Math.min(child, size);
      heap[hole] = heap[child];
      hole = child;
    }
    siftUp(hole, last);
    return least;
  }

  private void siftUp(int from, long value) {
    int hole = from;
    for (; hole > 1 && heap[hole / 2] > value; hole /= 2) {
      heap[hole] = heap[hole / 2];
    }
    heap[hole] = value;
  }
}
