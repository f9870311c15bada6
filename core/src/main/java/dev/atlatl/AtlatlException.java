package dev.atlatl;

import org.jspecify.annotations.Nullable;

/** A failure whose message names the cause and the remedy, and can be shown to a user as it is. */
public class AtlatlException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public AtlatlException(String message) {
    super(message);
  }

  public AtlatlException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
