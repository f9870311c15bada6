package dev.atlatl;

/** A row has no valid shard, or the stored router sends it elsewhere. Nothing was published. */
public final class ShardAssignmentException extends AtlatlException {
  private static final long serialVersionUID = 1;

  public ShardAssignmentException(String message) {
    super(message);
  }
}
