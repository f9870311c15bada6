package dev.atlatl;

/** A file of an index is missing, cut off or changed. The message names it. */
public final class CorruptIndexException extends AtlatlException {
  private static final long serialVersionUID = 1;

  public CorruptIndexException(String message) {
    super(message);
  }
}
