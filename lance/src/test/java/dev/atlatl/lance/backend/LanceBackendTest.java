package dev.atlatl.lance.backend;

import static dev.atlatl.shard.HitAssertions.assertRecall;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.IndexReader;
import dev.atlatl.Sharding;
import dev.atlatl.lance.Memory;
import dev.atlatl.shard.BackendContract;
import dev.atlatl.shard.Row;
import dev.atlatl.shard.Samples;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.testing.Python;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.lance.Dataset;

class LanceBackendTest extends BackendContract {
  private final long allocatedBefore = Memory.ALLOCATOR.getAllocatedMemory();

  @Override
  protected String backend() {
    return "lance";
  }

  @AfterEach
  void noArrowMemoryLeaks() {
    assertThat(Memory.ALLOCATOR.getAllocatedMemory()).isLessThanOrEqualTo(allocatedBefore);
  }

  @ParameterizedTest
  @ValueSource(strings = {"IVF_HNSW_SQ", "IVF_HNSW_PQ", "IVF_SQ", "IVF_PQ", "IVF_FLAT"})
  void eachIndexTypeIsBuiltAndReachesTheTarget(String type) {
    Map<String, String> options = Map.of("index_type", type, "num_partitions", "12");
    indexOf(Samples.rows(9, DIM)).indexOptions(options).publish(index);
    List<Row> rows = Samples.rows(1500, DIM);
    Manifest manifest =
        indexOf(rows).sharding(Sharding.cluster(1)).indexOptions(options).publish(index);

    try (Dataset dataset = LanceShard.openForIndex(folderOf(manifest))) {
      assertThat(dataset.getIndexStatistics("vector_idx")).containsEntry("index_type", type);
    }
    assertThat(manifest.recallLevels().get(1).effort()).as("the index is used").isNotNull();
    try (IndexReader reader = IndexReader.open(index)) {
      assertRecall(reader, rows, row -> true, query -> query);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ivf_hnsw_sq, M, 0, from 2 to 256",
    "ivf_hnsw_sq, ef_construction, many, whole number",
    "ivf_flat, M, 16, no index option 'M' for ivf_flat",
    "ivf_pq, num_sub_vectors, 5, divides the dimension 24",
    "btree, M, 16, no index_type 'btree'"
  })
  void badOptionsAreRefused(String type, String key, String value, String message) {
    Map<String, String> options = Map.of("index_type", type, key, value);
    assertThatThrownBy(() -> indexOf(Samples.rows(3, DIM)).indexOptions(options).publish(index))
        .isInstanceOf(ConfigValidationException.class)
        .hasMessageContaining(message);
  }

  @Test
  void pylanceSearchesAShardAndSeesItsOptions() throws Exception {
    List<Row> rows = Samples.rows(500, DIM);
    Manifest manifest =
        indexOf(rows)
            .sharding(Sharding.cluster(1))
            .indexOptions(Map.of("M", "12", "ef_construction", "77"))
            .publish(index);
    String script =
        """
        import json, sys, lance
        shard = lance.dataset(sys.argv[1])
        print(shard.to_table(["id", "n", "_distance"],
            nearest={"column": "vector", "q": json.loads(sys.argv[2]), "k": 1, "refine_factor": 20}).to_pylist())
        print(json.dumps(shard.stats.index_stats("vector_idx")["indices"][0]["sub_index"]))
        """;
    assertThat(Python.run(script, folderOf(manifest), Arrays.toString(rows.get(17).vector())))
        .satisfiesExactly(
            hit -> assertThat(hit).isEqualTo("[{'id': -17, 'n': 17, '_distance': 0.0}]"),
            graph -> assertThat(graph).contains("\"m\": 12", "\"ef_construction\": 77"));
  }
}
