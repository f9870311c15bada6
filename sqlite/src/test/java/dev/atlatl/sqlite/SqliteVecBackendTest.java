package dev.atlatl.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.ConfigValidationException;
import dev.atlatl.Metric;
import dev.atlatl.Sharding;
import dev.atlatl.shard.BackendContract;
import dev.atlatl.shard.Row;
import dev.atlatl.shard.Samples;
import dev.atlatl.snapshot.Manifest;
import dev.atlatl.snapshot.StoredFile;
import dev.atlatl.testing.Python;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class SqliteVecBackendTest extends BackendContract {
  @Override
  protected String backend() {
    return "sqlite-vec";
  }

  @Override
  protected List<Metric> metrics() {
    return List.of(Metric.COSINE, Metric.L2);
  }

  @Test
  void whatVec0CannotDoIsRefusedBeforeAnyWork() {
    assertThatThrownBy(() -> indexOf(Samples.rows(3, 2)).metric(Metric.DOT).publish(index))
        .isInstanceOf(ConfigValidationException.class)
        .hasMessageContaining("no dot product");
    assertThatThrownBy(() -> indexOf(Samples.rows(3, 8193)).publish(index))
        .hasMessageContaining("8192");
    assertThat(index).doesNotExist();
  }

  @Test
  void pythonSearchesAShard() throws Exception {
    List<Row> rows = Samples.rows(500, DIM);
    Manifest manifest = indexOf(rows).sharding(Sharding.cluster(1)).publish(index);
    assertThat(manifest.shards().get(0).files())
        .extracting(StoredFile::path)
        .containsExactly("shard.sqlite");

    // Many builds of Python's own sqlite3 module cannot load extensions.
    String script =
        """
        import sys, apsw, sqlite_vec
        db = apsw.Connection(sys.argv[1] + "/shard.sqlite")
        db.enable_load_extension(True)
        sqlite_vec.load(db)
        print(db.execute(
            "SELECT id, n, distance FROM vectors JOIN items USING (rowid) WHERE vector MATCH ? AND k = 1",
            [sys.argv[2]]).fetchall())
        """;
    assertThat(Python.run(script, folderOf(manifest), Arrays.toString(rows.get(17).vector())))
        .containsExactly("[(-17, 17, 0.0)]");
  }
}
