package dev.atlatl.spark.build;

import static org.assertj.core.api.Assertions.assertThat;

import dev.atlatl.IndexReader;
import dev.atlatl.Metric;
import dev.atlatl.Query;
import dev.atlatl.shard.Row;
import dev.atlatl.shard.Samples;
import dev.atlatl.snapshot.Shard;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** DataFrames of sample rows, and what every build of them must show. */
final class Inputs {
  static final int DIM = 12;

  private Inputs() {}

  /** The columns are id, vector and n. */
  static Dataset<org.apache.spark.sql.Row> frame(SparkSession spark, List<Row> rows) {
    return spark.createDataFrame(
        rows.stream()
            .map(
                row ->
                    RowFactory.create(
                        row.id(),
                        IntStream.range(0, row.vector().length)
                            .mapToObj(i -> row.vector()[i])
                            .toList(),
                        row.stored().get(0)))
            .toList(),
        StructType.fromDDL("id bigint, vector array<float>, n bigint"));
  }

  static IndexWriter writer(Object index) {
    return IndexWriter.to(index.toString()).id("id").vector("vector").metric(Metric.L2);
  }

  static long n(Row row) {
    return (Long) row.stored().get(0);
  }

  static void assertEven(BuildResult result) {
    assertThat(result.shards())
        .extracting(Shard::rows)
        .allMatch(rows -> rows <= 1.25 * result.rows() / result.shards().size());
  }

  /** On fresh queries, of which so few can show a little less than 0.95 by chance. */
  static void assertRecall(
      IndexReader reader, List<Row> rows, Predicate<Row> visible, UnaryOperator<Query> settings) {
    List<float[]> queries = Samples.vectors(100, DIM, 2);
    long found = 0;
    for (float[] query : queries) {
      List<Object> truth = Samples.ids(Samples.nearest(rows, visible, query, Metric.L2, 10));
      List<Object> hits = Samples.ids(reader.search(settings.apply(Query.nearest(query))));
      assertThat(hits).hasSize(10).allMatch(id -> visible.test(rows.get((int) -(Long) id)));
      found += hits.stream().filter(truth::contains).count();
    }
    assertThat(found / (10.0 * queries.size())).isGreaterThan(0.935);
  }
}
