import dev.atlatl.*;
import dev.atlatl.snapshot.Retention;
import dev.atlatl.spark.advisor.*;
import dev.atlatl.spark.build.*;
import dev.atlatl.spark.fetch.LanceTable;
import dev.atlatl.spark.join.NearestJoin;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.spark.sql.*;

/** What the Java samples of the manual take for granted. docs/samples.md says how to run it. */
public final class Sample {
  static final SparkSession spark =
      SparkSession.builder()
          .master("local[*]")
          .appName("sample")
          .config("spark.sql.extensions", "dev.atlatl.spark.AtlatlExtensions")
          .config("spark.driver.host", "127.0.0.1")
          .config("spark.ui.enabled", false)
          .config("spark.log.level", "ERROR")
          .getOrCreate();

  static final Dataset<Row> pages = spark.read().parquet("pages.parquet");
  static final Dataset<Row> queries = pages.where("id < 3");
  static final Dataset<Row> df = pages.repartition(8);
  static final float[] vector = {0.1f, 0.2f, 0.3f};

  public static void main(String[] arguments) {
    pages.createOrReplaceTempView("pages");
    queries.createOrReplaceTempView("queries");

    // Put a sample here.
    NearestJoin.of(queries, "embedding").index("pages").k(2).run().show();

    spark.stop();
  }
}
