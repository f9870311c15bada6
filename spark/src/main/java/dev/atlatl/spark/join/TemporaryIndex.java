package dev.atlatl.spark.join;

import dev.atlatl.AtlatlException;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.spark.build.IndexWriter;
import dev.atlatl.storage.Folders;
import dev.atlatl.storage.Locations;
import dev.atlatl.storage.Storage;
import dev.atlatl.storage.StorageOptions;
import java.lang.ref.Cleaner;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerApplicationEnd;
import org.apache.spark.sql.Dataset;
import org.slf4j.LoggerFactory;

/**
 * An index that one join needs. A DataFrame may run at any later time, so the index lasts, as
 * Spark's shuffle files do, until nothing refers to it or Spark stops.
 */
final class TemporaryIndex extends SparkListener {
  private static final Cleaner CLEANER = Cleaner.create();

  private final SparkContext spark;
  private final String name = "atlatl-join-" + UUID.randomUUID();
  private final String parent;
  private final String location;
  private final StorageOptions options;
  private final Cleaner.Cleanable deletion;

  private TemporaryIndex(SparkContext spark, String parent, StorageOptions options, Object owner) {
    this.spark = spark;
    this.options = options;
    this.parent = parent;
    location = Locations.normalize(Locations.normalize(parent) + "/" + name);
    deletion = CLEANER.register(owner, this::delete);
  }

  static PinnedIndex build(
      Dataset<?> rows, String parent, StorageOptions options, Consumer<IndexWriter> columns) {
    Object owner = new Object();
    SparkContext spark = rows.sparkSession().sparkContext();
    TemporaryIndex index = new TemporaryIndex(spark, parent, options, owner);
    spark.addSparkListener(index);
    Manifest manifest = null;
    try {
      IndexWriter writer = IndexWriter.to(index.location).storageOptions(options.toMap());
      columns.accept(writer);
      manifest = writer.publish(false).write(rows).manifest();
    } finally {
      if (manifest == null) {
        index.deletion.clean();
      }
    }
    return new PinnedIndex(
        new PinnedIndex.Address(index.location, manifest.snapshot(), options), manifest, owner);
  }

  @Override
  public void onApplicationEnd(SparkListenerApplicationEnd end) {
    deletion.clean();
  }

  private void delete() {
    OpenIndexes.closeIdle(location);
    try {
      if (Locations.isLocal(location)) {
        Folders.delete(Path.of(location));
      } else {
        try (Storage storage = Storage.open(parent, options)) {
          storage.delete(storage.list(name).stream().map(Storage.Listed::path).toList());
        }
      }
    } catch (AtlatlException e) {
      LoggerFactory.getLogger(TemporaryIndex.class)
          .warn("The temporary index {} is left. Delete it by hand.", location, e);
    }
    // While Spark stops, removing a listener would wait for the thread that runs this.
    if (!spark.isStopped()) {
      spark.removeSparkListener(this);
    }
  }
}
