package dev.atlatl.cli.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.catalyst.util.QuotingUtils.quoteIdentifier;
import static org.apache.spark.sql.functions.base64;
import static org.apache.spark.sql.functions.to_json;

import dev.atlatl.ConfigValidationException;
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
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Writes rows as one CSV or JSON Lines file, where Spark writes one for each task. */
record TextFile(FileSystem files, String location, boolean isCsv) {
  private static final Map<String, String> MICROSECONDS =
      Map.of(
          "timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX",
          "timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS");

  /** Returns a file in the scratch folder: the rows, after the location's own if it appends. */
  Path write(Dataset<Row> rows, boolean appends, Path scratch) throws IOException {
    Path parts = new Path(scratch, "parts");
    writeParts(rows, parts.toString());
    List<Path> sources = new ArrayList<>(appends ? List.of(new Path(location)) : List.of());
    Arrays.stream(files.listStatus(parts, TableFormat::isData))
        .map(FileStatus::getPath)
        .sorted(
            Comparator.comparingLong(
                    (Path part) -> Long.parseLong(part.getName().split("-", -1)[1]))
                .thenComparing(Path::getName))
        .forEach(sources::add);
    Path joined = new Path(scratch, "joined");
    concatenate(sources, joined);
    return joined;
  }

  private void writeParts(Dataset<Row> rows, String folder) {
    if (isCsv) {
      rows.select(Arrays.stream(rows.schema().fields()).map(TextFile::flat).toArray(Column[]::new))
          .write()
          .option("header", true)
          .option("sep", location.matches("(?is).*\\.tsv") ? "\t" : ",")
          .option("escape", "\"")
          .option("ignoreLeadingWhiteSpace", false)
          .option("ignoreTrailingWhiteSpace", false)
          .options(MICROSECONDS)
          .csv(folder);
    } else {
      rows.write().option("ignoreNullFields", false).options(MICROSECONDS).json(folder);
    }
  }

  private static Column flat(StructField field) {
    Column column = new Column(quoteIdentifier(field.name()));
    DataType type = field.dataType();
    if (type instanceof ArrayType || type instanceof MapType || type instanceof StructType) {
      return to_json(column, MICROSECONDS).as(field.name());
    }
    return type instanceof BinaryType ? base64(column).as(field.name()) : column;
  }

  private void concatenate(List<Path> sources, Path joined) throws IOException {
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
          if (!isCsv && first.strip().startsWith("[")) {
            throw new ConfigValidationException(
                location + " is a JSON array. Append to JSON Lines.");
          }
          if (isCsv && !header.isEmpty()) {
            TableWriter.requireSameColumns(location, header, first.strip());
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
}
