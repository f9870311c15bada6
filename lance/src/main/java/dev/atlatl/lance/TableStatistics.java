package dev.atlatl.lance;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TypeLayout;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.lance.FragmentMetadata;

/** Estimates for one version of a table, from its manifest and small samples taken on demand. */
public final class TableStatistics {
  private static final int SIZE_SAMPLE_ROWS = 32;
  private static final long SIZE_SAMPLE_BYTES = 16 << 20;
  private static final int KEY_SAMPLE_ROWS = 256;

  private final OpenTable table;
  private final long rows;
  private final Map<String, Double> valueBytes = new HashMap<>();
  private final Map<String, Double> distinctValues = new HashMap<>();
  private boolean sampleFellShort;

  TableStatistics(OpenTable table) {
    this.table = table;
    this.rows = table.fragments().stream().mapToLong(FragmentMetadata::getNumRows).sum();
  }

  public long rows() {
    return rows;
  }

  /** The average size of a column's values in memory. */
  public synchronized double valueBytes(String column) {
    if (RowAddress.isRowColumn(column)) {
      return Long.BYTES;
    }
    return fixedBytes(table.field(column))
        .orElseGet(() -> Objects.requireNonNull(measuredBytes().get(column)));
  }

  /** The average size of a row of these columns, at least 1. */
  public double rowBytes(Collection<String> columns) {
    return Math.max(1, columns.stream().mapToDouble(this::valueBytes).sum());
  }

  /** The same for one fragment, whose files show if its values are larger than the others'. */
  synchronized double rowBytes(Collection<String> columns, FragmentMetadata fragment) {
    double average = rowBytes(columns);
    if (valueBytes.isEmpty()) {
      return average;
    }
    double varying = columns.stream().mapToDouble(name -> valueBytes.getOrDefault(name, 0.0)).sum();
    return average + varying * (growth(List.of(fragment)) - 1);
  }

  /** Whether the type of a column leaves the size of its values open. */
  boolean varies(String column) {
    return !RowAddress.isRowColumn(column) && fixedBytes(table.field(column)).isEmpty();
  }

  /** Whether the files of the table or this fragment hold far more than the sample explains. */
  synchronized boolean missedBytes(FragmentMetadata fragment) {
    measuredBytes();
    return sampleFellShort || growth(List.of(fragment)) > 1;
  }

  /** The Chao1 estimate: values that a sample holds once, against those that it holds twice. */
  public synchronized double distinctValues(String column) {
    return distinctValues.computeIfAbsent(
        column,
        name ->
            sample(
                name,
                KEY_SAMPLE_ROWS,
                vector -> {
                  Collection<Long> counts =
                      IntStream.range(0, vector.getValueCount())
                          .mapToObj(row -> vector.hashCode(row))
                          .collect(groupingBy(hash -> hash, counting()))
                          .values();
                  double once = Collections.frequency(counts, 1L);
                  double twice = Collections.frequency(counts, 2L);
                  return once == vector.getValueCount()
                      ? (double) rows
                      : Math.min(
                          (double) rows, counts.size() + once * (once - 1) / (2 * (twice + 1)));
                }));
  }

  /** The sizes of all columns whose type does not tell it. */
  private Map<String, Double> measuredBytes() {
    if (!valueBytes.isEmpty()) {
      return valueBytes;
    }
    double fitting = SIZE_SAMPLE_BYTES / Math.max(1, storedRowBytes(table.fragments()));
    int sampleRows = (int) Math.max(1, Math.min(SIZE_SAMPLE_ROWS, fitting));
    Map<String, Double> sampled = new HashMap<>();
    for (Field field : table.schema().getFields()) {
      if (fixedBytes(field).isEmpty() && OpenTable.isReadable(field)) {
        ToDoubleFunction<FieldVector> bytes =
            Blobs.isBlob(field) ? vector -> new Blobs(vector).bytes() : Batch::bytes;
        double average =
            sample(field.getName(), sampleRows, v -> bytes.applyAsDouble(v) / v.getValueCount());
        sampled.put(field.getName(), Math.max(1, average));
      }
    }
    valueBytes.putAll(sampled);
    double growth = growth(table.fragments());
    sampleFellShort = growth > 1;
    valueBytes.replaceAll((column, bytes) -> bytes * growth);
    return valueBytes;
  }

  /** A sample misses rare large values. The files do not: by which factor are they larger? */
  private double growth(List<FragmentMetadata> fragments) {
    double fixed =
        table.schema().getFields().stream().mapToDouble(f -> fixedBytes(f).orElse(0.0)).sum();
    double varying = valueBytes.values().stream().mapToDouble(bytes -> bytes).sum();
    double factor = (storedRowBytes(fragments) - fixed) / varying;
    return factor > 2 ? factor : 1; // Lance's string compression can double the size.
  }

  /** Leaves out fragments that have more fields than the table: they hold dropped columns. */
  private double storedRowBytes(List<FragmentMetadata> fragments) {
    int fields = countFields(table.schema().getFields());
    double bytes =
        fragments.stream()
            .map(FragmentMetadata::getFiles)
            .filter(files -> files.stream().mapToInt(f -> f.getFields().length).sum() <= fields)
            .flatMap(List::stream)
            .mapToLong(file -> Objects.requireNonNullElse(file.getFileSizeBytes(), 0L))
            .sum();
    return bytes / Math.max(1, fragments.stream().mapToLong(f -> f.getPhysicalRows()).sum());
  }

  /** Lance keeps a fixed-size list as one field. */
  private static int countFields(List<Field> fields) {
    return fields.size()
        + fields.stream()
            .filter(field -> !(field.getType() instanceof ArrowType.FixedSizeList))
            .mapToInt(field -> countFields(field.getChildren()))
            .sum();
  }

  /** Measures a seeded sample, so that a table is always planned the same way. */
  private double sample(String column, int size, ToDoubleFunction<FieldVector> measure) {
    if (rows == 0) {
      return 1;
    }
    long[] positions =
        new Random(1).longs(0, rows).distinct().limit(Math.min(size, rows)).sorted().toArray();
    try (Read read = Read.asStored(table, List.of(column), positions);
        Batch batch = Objects.requireNonNull(read.next())) {
      return measure.applyAsDouble(batch.column(column));
    }
  }

  private static Optional<Double> fixedBytes(Field field) {
    ArrowType type = field.getType();
    if (type instanceof ArrowType.FixedSizeList list) {
      return fixedBytes(field.getChildren().get(0)).map(item -> item * list.getListSize());
    }
    return switch (type.getTypeID()) {
      case Null -> Optional.of(0.0);
      case FixedSizeBinary ->
          Optional.of((double) ((ArrowType.FixedSizeBinary) type).getByteWidth());
      case Decimal -> Optional.of(16.0);
      case Bool, Int, FloatingPoint, Date, Time, Timestamp, Duration ->
          Optional.of(
              TypeLayout.getTypeLayout(type).getBufferLayouts().get(1).getTypeBitWidth() / 8.0);
      default -> Optional.empty();
    };
  }
}
