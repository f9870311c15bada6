package dev.atlatl;

/** The snapshot must not become current: a guard stopped it, or cleanup has removed it. */
public final class PublishRefusedException extends AtlatlException {
  private static final long serialVersionUID = 1;

  public PublishRefusedException(String message) {
    super(message);
  }
}
