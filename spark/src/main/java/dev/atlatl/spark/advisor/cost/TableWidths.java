package dev.atlatl.spark.advisor.cost;

import dev.atlatl.spark.advisor.plan.Column;
import dev.atlatl.spark.advisor.plan.Source;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.parquet.column.statistics.SizeStatistics;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.slf4j.LoggerFactory;

/** The sizes of stored values: as a Lance scan states them, or from a Parquet file's footer. */
public final class TableWidths {
  private static final int MAX_TABLES = 100;
  private static final int MAX_FILES_TRIED = 50;

  private final Supplier<Configuration> hadoop;
  private final Predicate<String> mayOpen;
  private final Map<String, Map<String, Double>> footers = new HashMap<>();

  private TableWidths(Supplier<Configuration> hadoop, Predicate<String> mayOpen) {
    this.hadoop = hadoop;
    this.mayOpen = mayOpen;
  }

  /** For an event log. A log comes from elsewhere, so nothing in it leads to a connection. */
  public static TableWidths ofLocalFiles() {
    return new TableWidths(Configuration::new, location -> location.matches("file:/[^/].*"));
  }

  /** For a live application, which has just read these tables itself. */
  public static TableWidths through(Supplier<Configuration> hadoop) {
    return new TableWidths(hadoop, location -> true);
  }

  Optional<Double> valueBytes(Column column) {
    Source source = column.source();
    if (source == null) {
      return Optional.empty();
    }
    String location = source.location();
    if (source.format().equals("parquet") && mayOpen.test(location)) {
      if (footers.size() < MAX_TABLES) {
        footers.computeIfAbsent(location, this::readFooter);
      }
      return Optional.ofNullable(footers.getOrDefault(location, Map.of()).get(column.origin()));
    }
    return Optional.ofNullable(source.columnBytes().get(column.origin())).map(Long::doubleValue);
  }

  private Map<String, Double> readFooter(String location) {
    try {
      Configuration configuration = hadoop.get();
      Path table = new Path(location);
      RemoteIterator<LocatedFileStatus> files =
          table.getFileSystem(configuration).listFiles(table, true);
      for (int tried = 0; tried < MAX_FILES_TRIED && files.hasNext(); tried++) {
        Map<String, Double> widths = widths(files.next(), configuration);
        if (!widths.isEmpty()) {
          return widths;
        }
      }
    } catch (IOException | RuntimeException e) {
      // The table may be gone or on another machine. Its columns are then reported as a pool.
      LoggerFactory.getLogger(TableWidths.class).debug("No footer for {}", location, e);
    }
    return Map.of();
  }

  private static Map<String, Double> widths(FileStatus file, Configuration configuration)
      throws IOException {
    Map<String, Double> widths = new HashMap<>();
    if (file.getLen() == 0 || file.getPath().toString().matches(".*/([._][^/]*|_delta_log/.*)")) {
      return widths;
    }
    try (ParquetFileReader reader =
        ParquetFileReader.open(HadoopInputFile.fromStatus(file, configuration))) {
      double rows = reader.getRecordCount();
      for (BlockMetaData group : reader.getRowGroups()) {
        for (ColumnChunkMetaData chunk : group.getColumns()) {
          widths.merge(chunk.getPath().toArray()[0], plainBytes(chunk) / rows, Double::sum);
        }
      }
    }
    return widths;
  }

  /** A shuffle has no dictionary, so this is the size of the values written out one by one. */
  private static long plainBytes(ColumnChunkMetaData chunk) {
    return switch (chunk.getPrimitiveType().getPrimitiveTypeName()) {
      case INT32, FLOAT -> Integer.BYTES * chunk.getValueCount();
      case INT64, DOUBLE -> Long.BYTES * chunk.getValueCount();
      default ->
          Optional.ofNullable(chunk.getSizeStatistics())
              .flatMap(SizeStatistics::getUnencodedByteArrayDataBytes)
              .orElse(chunk.getTotalUncompressedSize());
    };
  }
}
