package dev.atlatl.cli.table;

import static dev.atlatl.storage.Locations.normalize;

import dev.atlatl.AtlatlException;
import dev.atlatl.ConfigValidationException;
import dev.atlatl.spark.source.LanceSource;
import dev.atlatl.storage.StorageOptions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/** Reads and writes a table that the user named by a path, on disk or S3. */
public final class Tables {
  private static final String GLOB = "[\\\\*?\\[\\]{}]";

  private final SparkSession spark;
  private final StorageOptions storage;
  private final Consumer<String> notes;
  private final Configuration hadoop;

  /** {@code notes} hears of what the user should know, such as lines that were skipped. */
  public Tables(SparkSession spark, StorageOptions storage, Consumer<String> notes) {
    this.spark = spark;
    this.storage = storage;
    this.notes = notes;
    hadoop = spark.sessionState().newHadoopConf();
  }

  public Dataset<Row> read(String location) throws IOException {
    return read(location, Set.of());
  }

  /**
   * Reads a file, a folder, or the files that match a pattern such as {@code part-*.parquet}.
   *
   * @param keys columns that in a CSV file are whole numbers or else text, so that 1.10 stays 1.10
   */
  public Dataset<Row> read(String location, Set<String> keys) throws IOException {
    List<FileStatus> found = find(location);
    String[] paths = found.stream().map(entry -> escape(entry.getPath())).toArray(String[]::new);
    TableFormat format = format(location, found);
    List<TableFile> files = format == TableFormat.LANCE ? List.of() : dataFiles(found, format);
    return switch (format) {
      case LANCE -> {
        if (found.size() > 1) {
          throw new ConfigValidationException(location + " matches several tables. Name one.");
        }
        String table = found.get(0).getPath().toString().replaceFirst("^file:", "");
        yield spark
            .read()
            .format(LanceSource.FORMAT)
            .options(storage.toMap())
            .load(normalize(table));
      }
      case PARQUET -> spark.read().parquet(paths);
      case JSON -> JsonTable.read(spark, paths, files, notes);
      case CSV -> CsvTable.read(spark, files, keys, notes);
      case NPY -> NpyTable.read(spark, files, notes);
    };
  }

  public TableFormat format(String location) throws IOException {
    return format(location, find(location));
  }

  private TableFormat format(String location, List<FileStatus> found) throws IOException {
    FileStatus first = found.get(0);
    return TableFormat.of(first.getPath().getFileSystem(hadoop), first)
        .orElseThrow(
            () ->
                new ConfigValidationException(
                    "Cannot tell what kind of table %s is. Give a .lance, .parquet, .jsonl, .csv or .npy file, or a folder of them."
                        .formatted(location)));
  }

  /** Lance and Parquet tables are folders. JSON Lines and CSV make one file. */
  public void write(Dataset<Row> rows, String location, SaveMode mode) throws IOException {
    new TableWriter(hadoop, storage, normalize(location), mode).write(rows);
  }

  private List<FileStatus> find(String location) throws IOException {
    Path path = new Path(normalize(location));
    FileSystem files = path.getFileSystem(hadoop);
    FileStatus[] found =
        files.exists(path) ? new FileStatus[] {files.getFileStatus(path)} : files.globStatus(path);
    if (found == null || found.length == 0) {
      throw new AtlatlException(location + " does not exist. Check the path.");
    }
    return List.of(found);
  }

  /** Those at the top. For Parquet and JSON, Spark also reads the ones in partition folders. */
  private List<TableFile> dataFiles(List<FileStatus> found, TableFormat format) throws IOException {
    boolean sparkReads = format == TableFormat.PARQUET || format == TableFormat.JSON;
    List<TableFile> result = new ArrayList<>();
    List<String> skipped = new ArrayList<>();
    for (FileStatus entry : found) {
      for (FileStatus child : children(entry)) {
        String name = child.getPath().getName();
        if (child.isDirectory() && !sparkReads) {
          throw new ConfigValidationException(
              "%s holds folders, which only Parquet and JSON tables may. Use a pattern such as '%s/*/*.csv'."
                  .formatted(entry.getPath(), entry.getPath()));
        } else if (child.isFile() && (isNamedAs(format, child.getPath()) || sparkReads)) {
          result.add(new TableFile(child, hadoop));
        } else if (child.isFile() || !name.contains("=")) {
          skipped.add(name);
        }
      }
    }
    if (result.isEmpty() && !sparkReads) {
      throw new AtlatlException(found.get(0).getPath() + " holds no data files.");
    }
    if (!skipped.isEmpty()) {
      notes.accept(
          "Left out %d file(s) or folder(s) that are no part of the %s table, such as %s."
              .formatted(skipped.size(), format, skipped.get(0)));
    }
    return result;
  }

  /** Refuses a file of another format: which of the two is meant, only the user knows. */
  private static boolean isNamedAs(TableFormat format, Path file) {
    Optional<TableFormat> named = TableFormat.ofName(file.getName());
    if (named.isPresent() && named.get() != format && TableFormat.isData(file)) {
      throw new ConfigValidationException(
          "%s holds both %s and %s files. Name one kind with a pattern, such as '*.parquet'."
              .formatted(file.getParent(), format, named.get()));
    }
    return named.isPresent();
  }

  /** For a file, that file. */
  private FileStatus[] children(FileStatus entry) throws IOException {
    FileStatus[] children =
        entry.isFile()
            ? new FileStatus[] {entry}
            : entry
                .getPath()
                .getFileSystem(hadoop)
                .listStatus(entry.getPath(), TableFormat::isData);
    Arrays.sort(children);
    return children;
  }

  /** Spark would take these characters in a name for a pattern. */
  static String escape(Path path) {
    return path.toString().replaceAll(GLOB, "\\\\$0");
  }
}
