package dev.atlatl.cli.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.base64;
import static org.apache.spark.sql.functions.to_json;

import dev.atlatl.AtlatlException;
import dev.atlatl.ConfigValidationException;
import dev.atlatl.storage.StorageOptions;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** One write of a table. What it replaces stays until all new rows are written. */
final class TableWriter {
  private static final Map<String, String> MICROSECONDS =
      Map.of(
          "timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX",
          "timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS");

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
      rows.write().format(Tables.LANCE_SOURCE).options(storage.toMap()).mode(mode).save(location);
    } else if (format == TableFormat.PARQUET && appends) {
      appendParquet(rows);
    } else {
      Path scratch = new Path(target.getParent(), ".atlatl-" + UUID.randomUUID());
      try {
        replaceWith(stage(rows, format, appends, scratch), new Path(scratch + "-old"));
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
        rows.sparkSession().read().parquet(Tables.escape(target)).schema().catalogString(),
        rows.schema().catalogString());
    rows.write().mode(SaveMode.Append).parquet(location);
  }

  private Path stage(Dataset<Row> rows, TableFormat format, boolean appends, Path scratch)
      throws IOException {
    Path parts = new Path(scratch, "parts");
    switch (format) {
      case CSV ->
          rows.select(
                  Arrays.stream(rows.schema().fields())
                      .map(TableWriter::flat)
                      .toArray(Column[]::new))
              .write()
              .option("header", true)
              .option("sep", location.endsWith(".tsv") ? "\t" : ",")
              .option("escape", "\"")
              .option("ignoreLeadingWhiteSpace", false)
              .option("ignoreTrailingWhiteSpace", false)
              .options(MICROSECONDS)
              .csv(parts.toString());
      case JSON ->
          rows.write()
              .option("ignoreNullFields", false)
              .options(MICROSECONDS)
              .json(parts.toString());
      default -> {
        rows.write().parquet(parts.toString());
        return parts;
      }
    }
    List<Path> sources = new ArrayList<>(appends ? List.of(target) : List.of());
    Arrays.stream(files.listStatus(parts, TableFormat::isData))
        .map(FileStatus::getPath)
        .sorted(
            Comparator.comparingLong(
                    (Path part) -> Long.parseLong(part.getName().split("-", -1)[1]))
                .thenComparing(Path::getName))
        .forEach(sources::add);
    Path joined = new Path(scratch, "joined");
    concatenate(sources, joined, format == TableFormat.CSV);
    return joined;
  }

  private static Column flat(StructField field) {
    Column column = new Column("`" + field.name().replace("`", "``") + "`");
    DataType type = field.dataType();
    if (type instanceof ArrayType || type instanceof MapType || type instanceof StructType) {
      return to_json(column).as(field.name());
    }
    return type instanceof BinaryType ? base64(column).as(field.name()) : column;
  }

  private void concatenate(List<Path> sources, Path joined, boolean hasHeader) throws IOException {
    String header = "";
    try (OutputStream out = files.create(joined)) {
      for (Path source : sources) {
        long length = files.getFileStatus(source).getLen();
        if (length == 0) {
          continue;
        }
        try (FSDataInputStream raw = files.open(source);
            InputStream in = new BufferedInputStream(raw)) {
          byte[] last = new byte[1];
          raw.readFully(length - 1, last);
          String first = firstLine(in);
          if (!hasHeader && first.strip().startsWith("[")) {
            throw new ConfigValidationException(
                location + " is a JSON array. Append to JSON Lines.");
          }
          if (hasHeader && !header.isEmpty()) {
            requireSameColumns(header, first.strip());
          } else {
            header = first.replace("\uFEFF", "").strip();
            out.write((first + "\n").getBytes(UTF_8));
          }
          if (in.transferTo(out) > 0 && last[0] != '\n') {
            out.write('\n');
          }
        }
      }
    }
  }

  private static String firstLine(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = in.read(); next != -1 && next != '\n'; next = in.read()) {
      line.write(next);
    }
    return line.toString(UTF_8);
  }

  private void requireSameColumns(String theirs, String ours) {
    if (!theirs.equals(ours)) {
      throw new ConfigValidationException(
          "Cannot append to %s: it has the columns %s, and the new rows have %s."
              .formatted(location, theirs, ours));
    }
  }

  private void replaceWith(Path staged, Path old) throws IOException {
    boolean replaces = files.exists(target);
    if (replaces) {
      move(target, old);
    }
    try {
      move(staged, target);
    } catch (IOException e) {
      if (replaces) {
        move(old, target);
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
