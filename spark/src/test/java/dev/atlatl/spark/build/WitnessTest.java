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
  void onlyAVectorOnTheBorderMayFallOnTheOtherSide() {
    Matrix centroids = Matrix.of(List.of(new float[] {0}, new float[] {2}, new float[] {4}), 1);
    Router router =
        new RoutingPlan(Router.CLUSTER, null, centroids, List.of(0.0, 1.0, 2.0, 3.0), 3)
            .router(SCHEMA);

    assertThatCode(() -> check(router, 0.999999f, 1)).doesNotThrowAnyException();
    assertThatThrownBy(() -> check(router, 0.999f, 1))
        .isInstanceOf(ShardAssignmentException.class)
        .hasMessageStartingWith("Row 7 was written to shard 1, but readers would look in shard 0");
    assertThatThrownBy(() -> check(router, 1, 2)).isInstanceOf(ShardAssignmentException.class);
  }

  @Test
  void keysHaveNoBorder() {
    Router router = new RoutingPlan(Router.EXPLICIT, "s", null, List.of(), 2).router(SCHEMA);

    assertThatCode(() -> check(router, 1, 0)).doesNotThrowAnyException();
    assertThatThrownBy(() -> check(router, 1, 1)).isInstanceOf(ShardAssignmentException.class);
  }

  private static void check(Router router, float value, int writtenTo) {
    new Witness(writtenTo, new RowReader.Keyed(7L, new float[] {value}, List.of(0)))
        .check(router, id -> "Row " + id);
  }
}
