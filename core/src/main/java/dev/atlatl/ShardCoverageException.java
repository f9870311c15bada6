package dev.atlatl;

/** The written shards do not hold each input row exactly once. Nothing was published. */
public final class ShardCoverageException extends AtlatlException {
  private static final long serialVersionUID = 1;

  public ShardCoverageException(String message) {
    super(message);
  }
}
