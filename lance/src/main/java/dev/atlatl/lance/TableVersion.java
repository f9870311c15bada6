package dev.atlatl.lance;

import java.io.Serializable;
import java.time.Instant;
import org.lance.Dataset;

/**
 * One version of a table: the scope in which a row id names a row.
 *
 * @param committed tells this version from one of the same number in a table that was deleted and
 *     written again
 */
public record TableVersion(TableLocation location, long number, Instant committed)
    implements Serializable {

  static TableVersion of(TableLocation location, Dataset dataset) {
    return new TableVersion(
        location, dataset.version(), dataset.getVersion().getDataTime().toInstant());
  }

  /** The table at this version, which is opened once in a JVM. */
  public OpenTable open() {
    return OpenTable.of(this);
  }

  @Override
  public String toString() {
    return location + " version=" + number;
  }
}
