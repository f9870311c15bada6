package dev.atlatl;

import org.jspecify.annotations.Nullable;

/**
 * A snapshot is complete, but {@code _CURRENT} was not moved to it, or storage cannot tell whether
 * it was. Either way it is safe to pass {@link #snapshot} to {@code IndexAdmin.publish}.
 */
public final class PublishCurrentException extends AtlatlException {
  private static final long serialVersionUID = 1;

  private final String snapshot;

  public PublishCurrentException(String message, String snapshot, @Nullable Throwable cause) {
    super(message, cause);
    this.snapshot = snapshot;
  }

  public String snapshot() {
    return snapshot;
  }
}
