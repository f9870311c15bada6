package dev.atlatl;

/** The input has more bad rows than allowed, or the same id twice. Nothing was published. */
public final class BadRowsException extends AtlatlException {
  private static final long serialVersionUID = 1;

  public BadRowsException(String message) {
    super(message);
  }
}
