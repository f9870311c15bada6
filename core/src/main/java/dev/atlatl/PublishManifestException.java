package dev.atlatl;

import org.jspecify.annotations.Nullable;

/** The shards were built, but their manifest was not written. Nothing was published. */
public final class PublishManifestException extends AtlatlException {
  private static final long serialVersionUID = 1;

  public PublishManifestException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
