package dev.atlatl.shard;

import dev.atlatl.Hit;
import dev.atlatl.Metric;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.ColumnType;
import dev.atlatl.schema.ColumnType.Kind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Seeded rows for the tests of backends, and their true neighbours by plain arithmetic. */
public final class Samples {
  /** Row n has the value n here. */
  public static final Column N = column("n", Kind.LONG);

  /** Every type, under names that engines reserve or cannot parse. */
  static final List<Column> TYPED =
      List.of(
          column("rowid", Kind.BOOLEAN),
          column("_rowid", Kind.BYTE),
          column("_distance", Kind.SHORT),
          column("ID", Kind.INTEGER),
          column("a.b", Kind.LONG),
          column("a b", Kind.FLOAT),
          column("A_B", Kind.DOUBLE),
          column("order", Kind.STRING),
          new Column("価格", ColumnType.decimal(38, 10)),
          column("Vector", Kind.BINARY),
          column("`\"'; --", Kind.DATE),
          column("1st", Kind.TIMESTAMP),
          column("distance", Kind.TIMESTAMP_NTZ),
          new Column("tags", ColumnType.list(ColumnType.of(Kind.STRING))),
          new Column("k", ColumnType.map(ColumnType.of(Kind.LONG), ColumnType.of(Kind.DOUBLE))),
          new Column("page", ColumnType.struct(List.of(column("lang", Kind.STRING)))),
          column("nothing", Kind.VOID));

  static final int DIM = 24;
  static final List<float[]> QUERIES = vectors(60, DIM, 2);

  private static final int CLUSTERS = 20;

  private Samples() {}

  static Column column(String name, Kind kind) {
    return new Column(name, ColumnType.of(kind));
  }

  /** Values for {@link #TYPED}: extreme ones, empty ones, and nulls. */
  private static List<List<Object>> typedValues() {
    return List.of(
        Arrays.asList(
            true,
            Byte.MIN_VALUE,
            Short.MAX_VALUE,
            Integer.MIN_VALUE,
            Long.MAX_VALUE,
            0.1f,
            Double.NaN,
            "007 \0 '\" 語 😀",
            new BigDecimal("-1234567890123456789012345678.0123456789"),
            new byte[] {0, -1},
            LocalDate.of(-44, 3, 15),
            Instant.parse("1969-12-31T23:59:59.000001Z"),
            LocalDateTime.of(12_000, 1, 1, 0, 0),
            Arrays.asList("a", null),
            Map.of(1L, 0.5),
            Map.of("lang", "en"),
            null),
        Arrays.asList(
            false,
            (byte) 0,
            (short) 0,
            0,
            0L,
            Float.NEGATIVE_INFINITY,
            -0.0,
            "",
            new BigDecimal("0.0000000000"),
            new byte[0],
            LocalDate.EPOCH,
            Instant.EPOCH,
            LocalDateTime.of(2024, 2, 29, 1, 2, 3, 4000),
            List.of(),
            Map.of(),
            Collections.singletonMap("lang", null),
            null),
        Collections.nCopies(TYPED.size(), null));
  }

  /** Points in overlapping clusters, which are the same for every seed. */
  public static List<float[]> vectors(int count, int dim, long seed) {
    double[] centres =
        DoubleStream.generate(new Random(0)::nextDouble)
            .limit((long) CLUSTERS * dim)
            .map(unit -> unit * 4 - 2)
            .toArray();
    Random random = new Random(seed);
    return IntStream.range(0, count)
        .mapToObj(
            unused -> {
              int cluster = random.nextInt(CLUSTERS);
              float[] vector = new float[dim];
              for (int i = 0; i < dim; i++) {
                vector[i] = (float) (centres[cluster * dim + i] + random.nextDouble() * 3 - 1.5);
              }
              return vector;
            })
        .toList();
  }

  /** Rows with the payload {@link #N}. Their ids fall, so that ties cannot go by position. */
  public static List<Row> rows(List<float[]> vectors) {
    return IntStream.range(0, vectors.size())
        .mapToObj(n -> new Row((long) -n, vectors.get(n), List.of((long) n)))
        .toList();
  }

  public static List<Row> rows(int count, int dim) {
    return rows(vectors(count, dim, 1));
  }

  /** Three rows with the awkward ids and values, then rows of nulls. */
  static List<Row> typedRows(boolean stringIds, int count) {
    List<Object> ids =
        stringIds ? List.of("007", "索引 ' \" 😀", "") : List.of((1L << 53) + 1, Long.MIN_VALUE, -1L);
    List<float[]> vectors = vectors(count, DIM, 1);
    List<List<Object>> values = typedValues();
    return IntStream.range(0, count)
        .mapToObj(
            n -> new Row(n < 3 ? ids.get(n) : "" + n, vectors.get(n), values.get(Math.min(n, 2))))
        .toList();
  }

  public static List<Hit> nearest(
      List<Row> rows, Predicate<Row> filter, float[] query, Metric metric, int k) {
    return rows.stream()
        .filter(filter)
        .map(row -> new Hit(row.id(), (float) distance(query, row.vector(), metric), Map.of()))
        .sorted(Hit.NEAREST_FIRST)
        .limit(k)
        .toList();
  }

  public static List<Object> ids(List<Hit> hits) {
    return hits.stream().map(Hit::id).toList();
  }

  private static double distance(float[] a, float[] b, Metric metric) {
    double dot = 0;
    double squaresOfA = 0;
    double squaresOfB = 0;
    double squaresOfDifference = 0;
    for (int i = 0; i < a.length; i++) {
      dot += (double) a[i] * b[i];
      squaresOfA += (double) a[i] * a[i];
      squaresOfB += (double) b[i] * b[i];
      squaresOfDifference += ((double) a[i] - b[i]) * ((double) a[i] - b[i]);
    }
    return switch (metric) {
      case COSINE -> 1 - dot / Math.sqrt(squaresOfA * squaresOfB);
      case L2 -> Math.sqrt(squaresOfDifference);
      case DOT -> -dot;
    };
  }
}
