package dev.atlatl.spark.source;

import static org.assertj.core.api.Assertions.assertThatCode;

import dev.atlatl.lance.Memory;
import dev.atlatl.testing.Python;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.Data;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.lance.cleanup.CleanupPolicy;
import org.lance.merge.MergeInsertParams;

/** Makes and changes Lance tables for tests. */
public final class Tables {
  private Tables() {}

  /** Rows whose html is a function of the id, so that a wrong row shows. */
  public static Dataset<Row> pages(SparkSession spark, long from, long to, int htmlBytes) {
    return spark
        .range(from, to, 1, 1)
        .selectExpr(
            "id",
            "cast(id % 7 as int) as site",
            "xxhash64(id) as score",
            "rpad(concat(id, ':'), " + htmlBytes + ", md5(string(id))) as html");
  }

  public static DataFrameWriter<Row> writer(Dataset<Row> rows) {
    return rows.write().format("lance");
  }

  public static Dataset<Row> load(SparkSession spark, String uri) {
    return spark.read().format("lance").load(uri);
  }

  /** The rows as JSON, which compares arrays and bytes by content. */
  public static List<String> json(Dataset<Row> rows) {
    return rows.selectExpr("to_json(struct(*))").as(Encoders.STRING()).collectAsList();
  }

  public static void change(String uri, Consumer<org.lance.Dataset> change) {
    try (var table = org.lance.Dataset.open().allocator(Memory.ALLOCATOR).uri(uri).build()) {
      change.accept(table);
    }
  }

  /** Replaces the rows that have these rows' ids. */
  public static void update(String uri, Dataset<Row> rows) {
    String source = uri + "-update-" + System.nanoTime();
    writer(rows).save(source);
    MergeInsertParams params = new MergeInsertParams(List.of("id")).withMatchedUpdateAll();
    change(
        source,
        changed -> {
          try (ArrowArrayStream stream = ArrowArrayStream.allocateNew(Memory.ALLOCATOR)) {
            Data.exportArrayStream(Memory.ALLOCATOR, changed.newScan().scanBatches(), stream);
            change(uri, table -> table.mergeInsert(params, stream).dataset().close());
          }
        });
  }

  public static void removeOldVersions(String uri) {
    change(
        uri,
        table ->
            table.cleanupWithPolicy(
                CleanupPolicy.builder().withBeforeVersion(table.version()).build()));
  }

  /** Runs a script that sees lance, pa, np and the folder. It must not fail. */
  public static void pylance(Object folder, String script) {
    String prelude = "import lance, sys, numpy as np, pyarrow as pa\nfolder = sys.argv[1]\n";
    assertThatCode(() -> Python.run(prelude + script, folder)).doesNotThrowAnyException();
  }
}
