package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.source.Tables.load;
import static dev.atlatl.spark.source.Tables.pages;
import static dev.atlatl.spark.source.Tables.writer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.spark.TestSpark;
import dev.atlatl.testing.Minio;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lance tables and late fetch on a real MinIO server. */
class S3Test {
  private final Minio minio = Minio.shared();
  private final SparkSession spark = TestSpark.session();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void writesReadsAndFetches(boolean stable) {
    String uri = minio.newLocation();
    for (int from : new int[] {0, 200}) {
      writer(pages(spark, from, from + 200, 32_768).repartition(2))
          .options(minio.optionMap())
          .option("stableRowIds", stable)
          .mode("append")
          .save(uri);
    }
    List<Row> expected = pages(spark, 0, 400, 32_768).orderBy("score").limit(5).collectAsList();
    Dataset<Row> rows = spark.read().format("lance").options(minio.optionMap()).load(uri);
    Dataset<Row> top = rows.orderBy("score").limit(5);
    LanceTable table = LanceTable.open(spark, uri, minio.optionMap());
    Dataset<Row> byHand =
        table.fetch(table.read("id", "site", "score").orderBy("score").limit(5), "html");

    assertThat(Plans.fetched(top)).containsExactly("html");
    assertThat(top.collectAsList()).isEqualTo(expected);
    assertThat(byHand.drop("_rowid", "_rowaddr").orderBy("score").collectAsList())
        .isEqualTo(expected);
    assertThat(rows.selectExpr("sum(length(html))").head().getLong(0)).isEqualTo(400 * 32_768);
    assertThat(top.queryExecution().toString()).doesNotContain(Minio.SECRET_KEY, Minio.ACCESS_KEY);
  }

  @Test
  void takesOptionsFromTheSessionAndExplainsAWrongKey() {
    String uri = minio.newLocation();
    minio
        .optionMap()
        .forEach((key, value) -> spark.conf().set("spark.datasource.atlatl-lance." + key, value));
    writer(pages(spark, 0, 3, 10)).save(uri);

    assertThat(load(spark, uri).collectAsList()).hasSize(3);
    assertThatThrownBy(
            () ->
                spark.read().format("lance").option("secret_access_key", "wrong-secret").load(uri))
        .hasMessageContaining("Check the path and the storage options")
        .hasMessageNotContaining("wrong-secret");
  }

  @Test
  void noPlanOfASaveShowsTheKeys() throws TimeoutException {
    List<String> plans = new CopyOnWriteArrayList<>();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onOtherEvent(SparkListenerEvent event) {
            if (event instanceof SparkListenerSQLExecutionStart start) {
              plans.add(start.physicalPlanDescription());
            }
          }
        };
    spark.sparkContext().addSparkListener(listener);
    writer(pages(spark, 0, 3, 10)).options(minio.optionMap()).save(minio.newLocation());
    spark.sparkContext().listenerBus().waitUntilEmpty();
    spark.sparkContext().removeSparkListener(listener);
    assertThat(String.join("", plans))
        .contains("access_key_id")
        .doesNotContain(Minio.SECRET_KEY, Minio.ACCESS_KEY);
  }
}
