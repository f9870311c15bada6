package dev.atlatl.lance;

import dev.atlatl.ConfigValidationException;
import java.io.Serializable;

/** How much one fetch reads at once. A batch always takes at least one row. */
public record BatchLimits(int rows, long bytes) implements Serializable {
  private static final int MAX_ROWS = 65_536;

  public BatchLimits {
    if (rows < 1 || rows > MAX_ROWS || bytes < 1) {
      throw new ConfigValidationException(
          "A fetch batch takes 1 to %d rows and at least 1 byte, not %d rows and %d bytes."
              .formatted(MAX_ROWS, rows, bytes));
    }
  }

  /** Large enough to outweigh the cost of a call into Lance, or an object store's latency. */
  public static BatchLimits defaultFor(TableLocation location) {
    return new BatchLimits(512, location.isRemote() ? 16 << 20 : 8 << 20);
  }

  int rowsOf(double rowBytes) {
    return (int) Math.max(1, Math.min(rows, Math.round(bytes / rowBytes)));
  }
}
