package dev.atlatl.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.atlatl.cli.table.Tables;
import dev.atlatl.testing.Minio;
import java.io.IOException;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class S3TablesTest {
  @ParameterizedTest
  @ValueSource(strings = {"lance", "parquet", "csv"})
  void writesAndReads(String ending) throws IOException {
    Minio minio = Minio.shared();
    SparkSession spark = new SparkOptions().start(minio.options());
    Tables tables = new Tables(spark, minio.options(), note -> {});
    String path = minio.newLocation() + "/t." + ending;
    tables.write(spark.range(5).toDF(), path, SaveMode.ErrorIfExists);
    tables.write(tables.read(path).where("id > 2"), path, SaveMode.Overwrite);
    assertThat(tables.read(path).orderBy("id").collectAsList()).hasToString("[[3], [4]]");
  }
}
