package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.source.Tables.load;
import static dev.atlatl.spark.source.Tables.pages;
import static dev.atlatl.spark.source.Tables.writer;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.atlatl.spark.TestSpark;
import dev.atlatl.spark.source.Tables;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens to a table between planning and fetching. */
class ChangingTableTest {
  private final SparkSession spark = TestSpark.session();
  @TempDir Path folder;

  private Dataset<Row> planned(boolean stable) {
    spark.conf().set(Mode.KEY, "always");
    writer(pages(spark, 0, 300, 100))
        .option("stableRowIds", stable)
        .option("maxRowsPerFile", 100)
        .save(folder.toString());
    Dataset<Row> query = load(spark, folder.toString()).orderBy("id");
    assertThat(Plans.fetched(query)).containsExactly("html");
    writer(pages(spark, 300, 400, 100)).mode("append").save(folder.toString());
    Tables.change(folder.toString(), table -> table.delete("id % 2 = 0"));
    Tables.change(folder.toString(), org.lance.Dataset::compact);
    return query;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void readsThePinnedVersionAfterAnAppendAndACompaction(boolean stable) {
    assertThat(planned(stable).collectAsList())
        .isEqualTo(pages(spark, 0, 300, 100).collectAsList());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void saysThatThePinnedVersionWasCleanedUp(boolean stable) {
    Dataset<Row> query = planned(stable);
    var fetching = query.queryExecution().toRdd();
    Tables.removeOldVersions(folder.toString());

    assertThatThrownBy(fetching::count)
        .hasMessageContaining("Version 1")
        .hasMessageContaining("cleaned up");
    assertThatThrownBy(() -> query.select("id").collectAsList()).hasMessageContaining("cleaned up");
  }
}
