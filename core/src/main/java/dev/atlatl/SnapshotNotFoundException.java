package dev.atlatl;

/** The location holds no index, or the index holds no such snapshot. */
public final class SnapshotNotFoundException extends AtlatlException {
  private static final long serialVersionUID = 1;

  public SnapshotNotFoundException(String message) {
    super(message);
  }
}
