package dev.atlatl.spark.join;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.atlatl.spark.TestSpark;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** Seeded rows of id, embedding, lang and title, whose vectors lie in loose clusters. */
final class Points {
  static final int DIM = 16;

  private static final StructType SCHEMA =
      StructType.fromDDL("id bigint, embedding array<float>, lang string, title string");

  private Points() {}

  static SparkSession session() {
    return TestSpark.session();
  }

  static float[] vector(long id) {
    Random centre = new Random(id % 37 * 7919);
    Random own = new Random(id * 104_729 + 1);
    float[] vector = new float[DIM];
    for (int i = 0; i < DIM; i++) {
      vector[i] = (float) (centre.nextGaussian() + 0.7 * own.nextGaussian());
    }
    return vector;
  }

  static String lang(long id) {
    return List.of("en", "de", "fr").get(Math.floorMod(id, 3));
  }

  static Row row(long id, Object vector) {
    return RowFactory.create(id, vector, lang(id), "page " + id);
  }

  static List<Row> rows(long from, long to) {
    List<Row> rows = new ArrayList<>();
    for (long id = from; id < to; id++) {
      rows.add(row(id, vector(id)));
    }
    return rows;
  }

  static Dataset<Row> of(SparkSession spark, List<Row> rows) {
    return spark.createDataFrame(rows, SCHEMA);
  }

  static Dataset<Row> range(SparkSession spark, long from, long to) {
    return of(spark, rows(from, to));
  }

  /** The matches of each query id, by rank. */
  static Map<Long, List<Long>> matchIds(Dataset<Row> matches) {
    return matches.select("id", "match_id", "rank").collectAsList().stream()
        .sorted((a, b) -> Integer.compare(a.getInt(2), b.getInt(2)))
        .collect(groupingBy(row -> row.getLong(0), mapping(row -> row.getLong(1), toList())));
  }

  static double recall(Map<Long, List<Long>> found, Map<Long, List<Long>> truth) {
    return truth.keySet().stream()
        .flatMap(query -> truth.get(query).stream().map(found.get(query)::contains))
        .mapToInt(hit -> hit ? 1 : 0)
        .average()
        .orElseThrow();
  }

  static String plan(Dataset<Row> rows) {
    return rows.queryExecution().toString();
  }
}
