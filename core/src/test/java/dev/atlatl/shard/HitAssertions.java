package dev.atlatl.shard;

import static dev.atlatl.shard.Samples.QUERIES;
import static dev.atlatl.shard.Samples.TYPED;
import static dev.atlatl.shard.Samples.ids;
import static dev.atlatl.shard.Samples.nearest;
import static dev.atlatl.shard.Samples.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.atlatl.Hit;
import dev.atlatl.IndexReader;
import dev.atlatl.Query;
import dev.atlatl.schema.Column;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Compares what a reader finds with the truth about {@link Samples}. */
public final class HitAssertions {
  private HitAssertions() {}

  public static void assertRecall(
      IndexReader reader, List<Row> rows, Predicate<Row> filter, UnaryOperator<Query> asking) {
    assertRecall(reader, rows, filter, QUERIES, asking);
  }

  /** So few queries measure recall to about 0.03. */
  static void assertRecall(
      IndexReader reader,
      List<Row> rows,
      Predicate<Row> filter,
      List<float[]> queries,
      UnaryOperator<Query> asking) {
    double found = 0;
    for (float[] vector : queries) {
      Query query = asking.apply(Query.nearest(vector));
      List<Hit> hits = reader.search(query);
      List<Object> eligible =
          ids(nearest(rows, filter, vector, reader.manifest().schema().metric(), rows.size()));
      List<Object> truth = eligible.subList(0, Math.min(query.getK(), eligible.size()));
      assertThat(hits).hasSameSizeAs(truth).isSortedAccordingTo(Hit.NEAREST_FIRST);
      assertThat(ids(hits)).doesNotHaveDuplicates().allMatch(eligible::contains);
      found += (double) ids(hits).stream().filter(truth::contains).count() / truth.size();
    }
    assertThat(found / queries.size()).isGreaterThanOrEqualTo(0.92);
  }

  static void assertSame(List<Hit> hits, List<Hit> truth) {
    assertThat(ids(hits)).isEqualTo(ids(truth));
    for (int i = 0; i < truth.size(); i++) {
      float distance = truth.get(i).distance();
      assertThat(hits.get(i).distance())
          .isCloseTo(distance, within(1e-5f * (1 + Math.abs(distance))));
    }
  }

  static void assertHolds(IndexReader reader, List<Row> rows) {
    for (Row row : rows) {
      Hit hit = reader.search(Query.nearest(row.vector()).k(1)).get(0);
      assertThat(hit.id()).isEqualTo(row.id());
      assertThat(hit.payload().keySet())
          .containsExactlyElementsOf(TYPED.stream().map(Column::name).toList());
      assertThat(Arrays.deepEquals(hit.payload().values().toArray(), row.stored().toArray()))
          .as("%s is %s", hit.payload(), row.stored())
          .isTrue();
      assertThat(reader.lookup(row.id()).orElseThrow().vector()).isEqualTo(row.vector());
    }
  }
}
