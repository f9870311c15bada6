package dev.atlatl;

/** Another tool or a newer Atlatl wrote this index. Nothing was changed. */
public final class UnsupportedFormatException extends AtlatlException {
  private static final long serialVersionUID = 1;

  public UnsupportedFormatException(String message) {
    super(message);
  }
}
