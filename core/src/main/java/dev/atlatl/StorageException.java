package dev.atlatl;

import org.jspecify.annotations.Nullable;

/** A disk or an object store failed, or refused access. The same call may succeed later. */
public final class StorageException extends AtlatlException {
  private static final long serialVersionUID = 1;

  public StorageException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
