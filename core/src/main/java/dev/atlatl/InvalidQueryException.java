package dev.atlatl;

/** A search that the index cannot answer as asked, such as a vector of the wrong length. */
public final class InvalidQueryException extends AtlatlException {
  private static final long serialVersionUID = 1;

  public InvalidQueryException(String message) {
    super(message);
  }
}
