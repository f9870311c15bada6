package lance;

import dev.atlatl.spark.source.LanceSource;

/**
 * Where Spark looks for {@code format("lance")} when no provider has registered that name. To
 * register it would make Spark fail wherever another Lance connector is installed.
 */
public final class DefaultSource extends LanceSource {}
