package dev.atlatl.spark.build;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.Metric;
import dev.atlatl.ShardAssignmentException;
import dev.atlatl.routing.Router;
import dev.atlatl.routing.RoutingPlan;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.ColumnType;
import dev.atlatl.schema.IndexSchema;
import dev.atlatl.vector.Matrix;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class WitnessTest {
  private static final IndexSchema SCHEMA =
      new IndexSchema(
          new Column("id", ColumnType.of(ColumnType.Kind.LONG)),
          "v",
          1,
          Metric.L2,
          List.of(),
          List.of());

  @Test
  void onlyAFewVectorsMayFallOnTheOtherSideOfABorder() {
    Matrix centroids = Matrix.of(List.of(new float[] {0}, new float[] {2}), 1);
    Router router =
        new RoutingPlan(Router.CLUSTER, null, centroids, List.of(0.0, 1.0, 2.0), 2).router(SCHEMA);

    assertThatCode(() -> check(router, true, 3)).doesNotThrowAnyException();
    assertThatThrownBy(() -> check(router, true, 4))
        .isInstanceOf(ShardAssignmentException.class)
        .hasMessageStartingWith("Row 0 was written to shard 1, but readers would look in shard 0");
  }

  @Test
  void keysHaveNoBorder() {
    Router router = new RoutingPlan(Router.EXPLICIT, "s", null, List.of(), 2).router(SCHEMA);

    assertThatCode(() -> check(router, false, 0)).doesNotThrowAnyException();
    assertThatThrownBy(() -> check(router, false, 1)).isInstanceOf(ShardAssignmentException.class);
  }

  /** The router sends every row to shard 0, and the strays were written to shard 1. */
  private static void check(Router router, boolean byVector, int strays) {
    List<Witness> witnesses =
        LongStream.range(0, Witness.PER_BUILD)
            .mapToObj(
                id ->
                    new Witness(
                        id < strays ? 1 : 0, new RowReader.Keyed(id, new float[] {1}, List.of(0))))
            .toList();
    Witness.check(witnesses, router, byVector, id -> "Row " + id);
  }
}
