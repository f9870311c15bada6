package dev.atlatl.cells;

import static org.assertj.core.api.Assertions.assertThat;

import dev.atlatl.Metric;
import dev.atlatl.Sharding;
import dev.atlatl.shard.Row;
import dev.atlatl.testing.TestIndex;
import dev.atlatl.vector.Matrix;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClusteringTest {
  /** The cells lie on a line, and one of another region may lie far out. */
  @ParameterizedTest
  @ValueSource(floats = {400, 1e9f})
  void aCellsNeighboursAreTheNearest(float last) {
    Matrix line = new Matrix(300, 1);
    IntStream.range(0, 300).forEach(cell -> line.values()[cell] = cell);
    CellMap map = new CellMap(List.of(line, Matrix.of(List.of(new float[] {last}), 1)));

    int[] neighbours = map.neighbours(0, 41)[200];

    assertThat(neighbours).startsWith(200).hasSizeBetween(35, 41).doesNotHaveDuplicates();
    assertThat(IntStream.of(neighbours)).allMatch(cell -> Math.abs(cell - 200) <= 20);
  }

  @Test
  void aCrowdOfEqualRowsIsStoredOnce(@TempDir Path index) {
    int half = 60_000;
    Random random = new Random(1);
    List<Row> rows =
        LongStream.range(0, 2L * half)
            .mapToObj(
                id -> {
                  float[] vector = new float[16];
                  for (int i = 0; id % 2 == 0 && i < vector.length; i++) {
                    vector[i] = (float) random.nextGaussian();
                  }
                  return new Row(id, vector, List.of());
                })
            .toList();

    long bytes =
        TestIndex.of(rows)
            .metric(Metric.L2)
            .sharding(Sharding.cluster(1))
            .queries(0)
            .publish(index)
            .shards()
            .get(0)
            .bytes();

    // A vector and its id take 80 bytes, and each of its codes 32.
    assertThat(bytes).isLessThan(half * (2L * 80 + (Cell.MAX_COPIES + 1) * 32));
  }
}
