package dev.atlatl.spark.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.BadRowsException;
import dev.atlatl.Metric;
import dev.atlatl.testing.Minio;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Joins with another DataFrame, through a temporary index. */
class AgainstTest {
  @TempDir Path folder;

  private final SparkSession spark = Points.session();

  private NearestJoin join(Dataset<Row> queries, Dataset<Row> rows) {
    return NearestJoin.of(queries, "embedding")
        .against(rows, "id", "embedding")
        .tempDir(folder.toString());
  }

  private static void collectGarbageUntil(BooleanSupplier done) throws InterruptedException {
    Instant limit = Instant.now().plus(Duration.ofMinutes(1));
    while (!done.getAsBoolean() && Instant.now().isBefore(limit)) {
      System.gc();
      Thread.sleep(100);
    }
    assertThat(done.getAsBoolean()).isTrue();
  }

  @Test
  void findsNearDuplicatesAndDeletesTheIndexWithTheResult() throws InterruptedException {
    findNearDuplicates();
    collectGarbageUntil(() -> folder.toFile().list().length == 0);
  }

  private void findNearDuplicates() {
    List<Row> rows = Points.rows(0, 2000);
    float[] copy = Points.vector(7);
    copy[0] += 0.01f;
    rows.addAll(List.of(Points.row(5000, copy), Points.row(5001, null)));
    Dataset<Row> crawl = Points.of(spark, rows);
    Dataset<Row> pairs =
        join(crawl, crawl).metric(Metric.L2).excludeSelf("id").maxDistance(0.1).run();
    System.gc();

    assertThat(Points.matchIds(pairs)).isEqualTo(Map.of(7L, List.of(5000L), 5000L, List.of(7L)));
    assertThat(folder).isNotEmptyDirectory();
  }

  @Test
  void deletesAnIndexOnS3Too() throws InterruptedException {
    Minio minio = Minio.shared();
    String parent = minio.newLocation();
    String prefix = parent.substring(("s3://" + Minio.BUCKET + "/").length()) + "/";
    BooleanSupplier empty =
        () ->
            minio.client().listObjectsV2(l -> l.bucket(Minio.BUCKET).prefix(prefix)).keyCount()
                == 0;
    minio.optionMap().forEach((k, v) -> spark.conf().set(JoinSettings.STORAGE_PREFIX + k, v));
    Dataset<Row> rows = Points.range(spark, 0, 20);
    Runnable use =
        () -> {
          Dataset<Row> matches = join(rows, rows).tempDir(parent).run();
          assertThat(empty.getAsBoolean()).isFalse();
          assertThat(matches.count()).isEqualTo(200);
        };

    use.run();
    collectGarbageUntil(empty);
  }

  @Test
  void payloadsAndIdsKeepTheirTypes() {
    Dataset<Row> rows =
        spark.sql(
            """
            SELECT 7 AS id, array(1f, 2f) AS embedding, named_struct('nested', 'x') AS meta,
              named_struct('at', timestamp'1500-01-02 03:04:05.678901', 'day', date'2024-02-29',
                'local', timestamp_ntz'1969-12-31 23:59:59.5', 'price', 12345678901234567890.50,
                'tags', array('é', null), 'counts', map(1Y, 2S), 'none', cast(null AS int),
                'flag', true, 'share', 0.5D) AS whole, x'00ff' AS bytes
            """);
    Dataset<Row> matches =
        join(rows.select("embedding"), rows).payload("whole", "bytes", "meta.nested").run();

    assertThat(matches.select("match_id", "whole", "bytes", "nested").first())
        .isEqualTo(rows.select("id", "whole", "bytes", "meta.nested").first());
    assertThat(matches.schema().apply("match_id").dataType().simpleString()).isEqualTo("int");
  }

  @Test
  void noRowsGiveNoMatches() {
    Dataset<Row> queries = Points.range(spark, 0, 3);
    NearestJoin join = join(queries, queries.where("id < 0")).payload("title");

    assertThat(join.run().count()).isZero();
    assertThat(join.keepUnmatched().run().where("match_title IS NULL").count()).isEqualTo(3);
  }

  @Test
  void aBadRowFailsTheBuildAndLeavesNothing() {
    List<Row> rows = Points.rows(0, 5);
    rows.add(Points.row(9, new float[Points.DIM]));
    NearestJoin join = join(Points.range(spark, 0, 1), Points.of(spark, rows));

    assertThatThrownBy(join::run).isInstanceOf(BadRowsException.class).hasMessageContaining("id=9");
    assertThat(folder).isEmptyDirectory();
    assertThat(join.skipBadRows().run().count()).isEqualTo(5);
  }
}
