package dev.atlatl.cells;

import static dev.atlatl.vector.Kernels.LANES;

import java.util.Arrays;

/** For each position in a ranking, the open region and the slot in it that was scored there. */
final class BlockOrigins {
  private int[] regions = new int[256];
  private int[] firstSlots = new int[256];

  /** Records that these blocks of a region were scored from this position on. */
  void set(int position, int region, int firstBlock, int blocks) {
    int at = position / LANES;
    if (at + blocks > regions.length) {
      regions = Arrays.copyOf(regions, 2 * (at + blocks));
      firstSlots = Arrays.copyOf(firstSlots, regions.length);
    }
    for (int i = 0; i < blocks; i++) {
      regions[at + i] = region;
      firstSlots[at + i] = (firstBlock + i) * LANES;
    }
  }

  int region(int position) {
    return regions[position / LANES];
  }

  int slot(int position) {
    return firstSlots[position / LANES] + position % LANES;
  }
}
