package dev.atlatl.vector;

/** Turns an assignment of items to groups into the members of each group. */
public final class Groups {
  private Groups() {}

  /** Each group's items, ascending. An item whose group is negative joins none. */
  public static int[][] of(int[] groupOfItem, int groups) {
    int[] sizes = new int[groups];
    for (int group : groupOfItem) {
      if (group >= 0) {
        sizes[group]++;
      }
    }
    int[][] members = new int[groups][];
    for (int group = 0; group < groups; group++) {
      members[group] = new int[sizes[group]];
    }
    for (int item = groupOfItem.length - 1; item >= 0; item--) {
      if (groupOfItem[item] >= 0) {
        members[groupOfItem[item]][--sizes[groupOfItem[item]]] = item;
      }
    }
    return members;
  }
}
