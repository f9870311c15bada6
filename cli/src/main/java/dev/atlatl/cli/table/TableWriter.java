package dev.atlatl.cli.table;

import dev.atlatl.AtlatlException;
import dev.atlatl.ConfigValidationException;
import dev.atlatl.spark.source.LanceSource;
import dev.atlatl.storage.Locations;
import dev.atlatl.storage.StorageOptions;
import java.io.IOException;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;

/** One write of a table. What it replaces stays until all new rows are written. */
final class TableWriter {
  private final StorageOptions storage;
  private final String location;
  private final SaveMode mode;
  private final Path target;
  private final FileSystem files;
  private final boolean exists;

  TableWriter(Configuration hadoop, StorageOptions storage, String location, SaveMode mode)
      throws IOException {
    this.storage = storage;
    this.location = location;
    this.mode = mode;
    target = new Path(location);
    FileSystem checked = target.getFileSystem(hadoop);
    // Without checksum files, which would go stale when the user edits the result.
    files = checked instanceof LocalFileSystem local ? local.getRaw() : checked;
    exists = files.exists(target) && files.listStatus(target).length > 0;
  }

  void write(Dataset<Row> rows) throws IOException {
    if (exists && mode == SaveMode.ErrorIfExists) {
      throw new AtlatlException(location + " exists. Pass --mode append or --mode overwrite.");
    }
    TableFormat format = format();
    boolean appends = exists && mode == SaveMode.Append;
    if (format == TableFormat.LANCE) {
      rows.write().format(LanceSource.FORMAT).options(storage.toMap()).mode(mode).save(location);
    } else if (format == TableFormat.PARQUET && appends) {
      appendParquet(rows);
    } else {
      Path place = behindLinks();
      Path scratch = new Path(place.getParent(), ".atlatl-" + UUID.randomUUID());
      try {
        files.mkdirs(scratch, new FsPermission("700"));
        replace(place, stage(rows, format, appends, scratch), new Path(scratch + "-old"));
      } finally {
        files.delete(scratch, true);
      }
    }
  }

  private TableFormat format() throws IOException {
    Optional<TableFormat> format =
        exists
            ? TableFormat.of(files, files.getFileStatus(target))
            : TableFormat.ofName(target.getName());
    if (format.isEmpty()
        || format.get() == TableFormat.NPY
        || location.matches("(?i).*\\.(gz|bz2)")) {
      throw new ConfigValidationException(
          "Cannot write a table to %s. Give a path that ends in .lance, .parquet, .jsonl or .csv."
              .formatted(location));
    }
    if (exists && format.get() != TableFormat.LANCE && files.getFileStatus(target).isDirectory()) {
      requireOnlyParquet(target);
    }
    return format.get();
  }

  /** A folder that happens to hold a table's file must not be replaced as if it were that table. */
  private void requireOnlyParquet(Path folder) throws IOException {
    for (FileStatus child : files.listStatus(folder)) {
      String name = child.getPath().getName();
      if (child.isDirectory() && name.contains("=")) {
        requireOnlyParquet(child.getPath());
      } else if (child.isDirectory() || !name.matches("part-.*\\.parquet|\\..*\\.crc|_SUCCESS")) {
        throw new ConfigValidationException(
            "%s holds %s, which is no part of a Parquet table that Spark wrote. Give another path."
                .formatted(location, name));
      }
    }
  }

  private void appendParquet(Dataset<Row> rows) throws IOException {
    if (files.getFileStatus(target).isFile()
        || Arrays.stream(files.listStatus(target)).anyMatch(FileStatus::isDirectory)) {
      throw new ConfigValidationException(
          "Cannot append to " + location + ": it must be one folder of Parquet files.");
    }
    requireSameColumns(
        location,
        rows.sparkSession().read().parquet(Tables.escape(target)).schema().catalogString(),
        rows.schema().catalogString());
    rows.write().mode(SaveMode.Append).parquet(location);
  }

  private Path stage(Dataset<Row> rows, TableFormat format, boolean appends, Path scratch)
      throws IOException {
    if (format == TableFormat.PARQUET) {
      Path table = new Path(scratch, "table");
      rows.write().parquet(table.toString());
      return table;
    }
    return new TextFile(files, location, format == TableFormat.CSV).write(rows, appends, scratch);
  }

  static void requireSameColumns(String location, String theirs, String ours) {
    if (!theirs.equals(ours)) {
      throw new ConfigValidationException(
          "Cannot append to %s: it has the columns %s, and the new rows have %s."
              .formatted(location, theirs, ours));
    }
  }

  /** The rows go where a link points, and the link stays. */
  private Path behindLinks() throws IOException {
    return Locations.isLocal(location) && files.exists(target)
        ? new Path(Paths.get(location).toRealPath().toString())
        : target;
  }

  private void replace(Path place, Path staged, Path old) throws IOException {
    boolean replaces = files.exists(place);
    if (replaces) {
      files.setPermission(staged, files.getFileStatus(place).getPermission());
      move(place, old);
    }
    try {
      move(staged, place);
    } catch (IOException e) {
      if (replaces) {
        move(old, place);
      }
      throw e;
    }
    files.delete(old, true);
  }

  private void move(Path from, Path to) throws IOException {
    if (!files.rename(from, to)) {
      throw new IOException("Cannot move " + from + " to " + to);
    }
  }
}
