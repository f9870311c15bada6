package dev.atlatl.cli.table;

import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The kinds of tables, known by the ending of a name or by what a folder holds. */
public enum TableFormat {
  LANCE("lance"),
  PARQUET("parquet|parq|pq"),
  JSON("jsonl|ndjson|json"),
  CSV("csv|tsv"),
  NPY("npy");

  private final String endings;

  TableFormat(String endings) {
    this.endings = endings;
  }

  static Optional<TableFormat> ofName(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return Arrays.stream(values())
        .filter(format -> lower.matches(".*\\.(" + format.endings + ")(\\.(gz|bz2))?"))
        .findFirst();
  }

  /** A folder's content counts before its name. */
  static Optional<TableFormat> of(FileSystem files, FileStatus entry) throws IOException {
    Path path = entry.getPath();
    if (entry.isFile()) {
      return ofName(path.getName());
    }
    if (files.exists(new Path(path, "_versions"))) {
      return Optional.of(LANCE);
    }
    for (FileStatus child : files.listStatus(path, TableFormat::isData)) {
      boolean partition = child.getPath().getName().contains("=");
      Optional<TableFormat> format =
          child.isFile() || partition ? of(files, child) : Optional.empty();
      if (format.isPresent()) {
        return format;
      }
    }
    return ofName(path.getName());
  }

  /** As Spark sees it: not a marker or a checksum. */
  static boolean isData(Path path) {
    String name = path.getName();
    return !name.startsWith(".") && (!name.startsWith("_") || name.contains("="));
  }
}
