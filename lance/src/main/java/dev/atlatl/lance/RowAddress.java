package dev.atlatl.lance;

/** A row's place in one version of a table: {@code fragment << 32 | offset}. */
public final class RowAddress {
  public static final String ADDRESS_COLUMN = "_rowaddr";

  /** The column of row ids. They equal the addresses unless the table has stable row ids. */
  public static final String ID_COLUMN = "_rowid";

  private RowAddress() {}

  static boolean isRowColumn(String name) {
    return name.equals(ID_COLUMN) || name.equals(ADDRESS_COLUMN);
  }

  static long of(int fragment, long offset) {
    return ((long) fragment << 32) + offset;
  }

  static long offset(long address) {
    return address & 0xFFFF_FFFFL;
  }

  public static int fragment(long address) {
    return (int) (address >>> 32);
  }
}
