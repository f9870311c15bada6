package dev.atlatl.routing;

import static dev.atlatl.shard.Samples.vectors;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.Metric;
import dev.atlatl.Sharding;
import dev.atlatl.schema.Column;
import dev.atlatl.schema.ColumnType;
import dev.atlatl.schema.IndexSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RouterTest {
  private static Router train(Sharding sharding, List<float[]> sample) {
    Column id = new Column("id", ColumnType.of(ColumnType.Kind.LONG));
    IndexSchema schema =
        new IndexSchema(id, "vector", sample.get(0).length, Metric.L2, List.of(), List.of());
    Census census = centroids -> Census.of(sample.iterator(), centroids, Metric.L2);
    return RoutingPlan.train(sharding, sharding.shards(), sample, census, schema, 1).router(schema);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 7, 16})
  void shardsAreEvenAlsoWithAQuarterOfEqualVectors(int shards) {
    List<float[]> rows = new ArrayList<>(vectors(30_000, 16, 1));
    rows.addAll(Collections.nCopies(10_000, rows.get(0)));
    Collections.shuffle(rows, new Random(1));
    Router router = train(Sharding.cluster(shards), rows.subList(0, 1024 * shards));
    int[] sizes = new int[shards];
    for (int id = 0; id < rows.size(); id++) {
      sizes[(int) router.shardOf((long) id, rows.get(id), List.of())]++;
    }
    assertThat(Arrays.stream(sizes).max().orElseThrow())
        .isLessThan((int) (1.2 * rows.size() / shards));
  }

  @Test
  void givenCentroidsAreTheShards() {
    Router router =
        train(Sharding.cluster(new float[][] {{0, 0}, {10, 0}, {0, 10}}), vectors(5, 2, 1));
    assertThat(router.shardOf(1L, new float[] {1, 8}, List.of())).isEqualTo(2);
    assertThat(router.rank(new float[] {9, 1})).containsExactly(1, 0, 2);
  }

  @Test
  void lshProbesAcrossTheNearestHyperplaneFirst() {
    Router router =
        train(Sharding.lsh(4).hyperplanes(new float[][] {{1, 0}, {0, 1}}), vectors(5, 2, 1));
    assertThat(router.shardOf(1L, new float[] {5, -1}, List.of())).isEqualTo(1);
    assertThat(router.rank(new float[] {5, -1})).containsExactly(1, 3, 0, 2);
  }

  @Test
  void lshFirstProbesTheShardThatAVectorIsWrittenTo() {
    Router router = train(Sharding.lsh(5).hashBits(7), vectors(500, 16, 1));
    vectors(200, 16, 2)
        .forEach(
            vector ->
                assertThat(router.rank(vector))
                    .startsWith((int) router.shardOf(1L, vector, List.of())));
  }

  @Test
  void aShardingThatDoesNotFitIsRefused() {
    List<float[]> sample = vectors(50, 4, 1);
    assertThatThrownBy(() -> Sharding.cluster(0)).isInstanceOf(ConfigValidationException.class);
    assertThatThrownBy(() -> train(Sharding.cluster(new float[2][3]), sample))
        .hasMessageContaining("3 dimensions, expected 4");
    assertThatThrownBy(() -> train(Sharding.lsh(9).hashBits(3), sample))
        .hasMessageContaining("at least 4");
  }

  @Test
  void aContextThatNoSearchCouldGiveIsRefused() {
    ColumnType text = ColumnType.of(ColumnType.Kind.STRING);
    Column id = new Column("id", text);
    for (ColumnType type :
        List.of(
            ColumnType.struct(List.of(new Column("org", text))),
            ColumnType.map(text, text),
            ColumnType.list(text))) {
      IndexSchema schema =
          new IndexSchema(id, "v", 2, Metric.L2, List.of(), List.of(new Column("meta", type)));
      assertThatThrownBy(() -> RoutingPlan.byKeys(Sharding.cel("size(meta) % 2", 2), schema))
          .isInstanceOf(ConfigValidationException.class)
          .hasMessageContainingAll("'meta' holds " + type, "VAR=meta.FIELD");
    }
  }
}
