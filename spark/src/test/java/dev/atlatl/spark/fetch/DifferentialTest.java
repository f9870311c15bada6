package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.source.Tables.pages;
import static dev.atlatl.spark.source.Tables.writer;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import dev.atlatl.spark.TestSpark;
import dev.atlatl.spark.source.Tables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.lance.compaction.CompactionOptions;
import org.lance.schema.SqlExpressions;

/**
 * Random queries over tables with a history must give the same rows with and without late fetch.
 */
class DifferentialTest {
  private static final int PLANS = Integer.getInteger("atlatl.plans", 240);

  @Test
  void givesTheSameRows(@TempDir Path folder) {
    List<String> tables = new ArrayList<>();
    for (boolean stable : new boolean[] {false, true}) {
      for (boolean compacted : new boolean[] {false, true}) {
        tables.add(tableWithHistory(folder + "/" + tables.size(), stable, compacted));
      }
    }

    ThreadLocal<SparkSession> sessions = ThreadLocal.withInitial(TestSpark::session);
    long fired =
        IntStream.range(0, PLANS)
            .parallel()
            .filter(seed -> compare(sessions.get(), tables, seed))
            .count();

    assertThat(fired).isGreaterThan(PLANS * 3 / 4);
  }

  private static String tableWithHistory(String uri, boolean stable, boolean compacted) {
    SparkSession spark = TestSpark.session();
    String version = uri.substring(uri.length() - 1);
    writer(rows(spark, 0, 200, version))
        .option("stableRowIds", stable)
        .option("maxRowsPerFile", 70)
        .save(uri);
    Tables.change(uri, table -> table.delete("id % 9 = 2 OR (id > 60 AND id < 80)"));
    Tables.update(uri, rows(spark, 0, 200, "updated").where("id % 10 = 3"));
    if (compacted) {
      Tables.change(
          uri, t -> t.compact(CompactionOptions.builder().withTargetRowsPerFragment(100).build()));
    }
    writer(rows(spark, 200, 230, version)).mode("append").save(uri);
    SqlExpressions note =
        new SqlExpressions.Builder()
            .withExpression("note", "concat('n', cast(id as string))")
            .build();
    Tables.change(uri, table -> table.addColumns(note, Optional.empty()));
    Tables.change(uri, table -> table.delete("id % 31 = 5"));
    return uri;
  }

  /** Lance lays a page out by its longest value, so only some fragments have long ones. */
  private static Dataset<Row> rows(SparkSession spark, int from, int to, String mark) {
    return pages(spark, from, to, 700)
        .withColumn(
            "html",
            expr(
                "case id % 8 when 0 then null when 1 then '' else concat(substr(html, 1, int(id % 40 + 4 + if(id < 140, id % 3 * 300, 0))), '"
                    + mark
                    + "') end"))
        .withColumn("vector", expr("if(id % 6 = 0, null, array(float(id), null))"));
  }

  /** Returns whether the rewrite fired. */
  private static boolean compare(SparkSession spark, List<String> tables, int seed) {
    spark.conf().set("spark.sql.adaptive.enabled", seed % 3 != 0);
    spark.conf().set("spark.sql.shuffle.partitions", 2 + seed % 2);
    spark.conf().set("spark.sql.files.maxPartitionBytes", seed % 4 == 0 ? "4k" : "128m");
    spark.conf().set("spark.sql.files.openCostInBytes", "1k");
    // To compile every plan would take most of the time.
    spark.conf().set("spark.sql.codegen.wholeStage", seed % 7 == 0);
    spark.conf().set("spark.sql.codegen.factoryMode", seed % 7 == 0 ? "FALLBACK" : "NO_CODEGEN");
    RandomPlan plan = new RandomPlan(spark, tables, seed);
    Dataset<Row> query = plan.build();

    spark.conf().set(Mode.KEY, "off");
    List<String> expected = collect(query, plan);
    assertThat(Plans.fetched(query)).isEmpty();
    spark.conf().set(Mode.KEY, "always");
    Dataset<Row> late = query.select("*");

    assertThat(collect(late, plan)).as("seed %d: %s", seed, plan).isEqualTo(expected);
    return !Plans.fetched(late).isEmpty();
  }

  private static List<String> collect(Dataset<Row> query, RandomPlan plan) {
    Stream<String> rows = query.collectAsList().stream().map(Row::toString);
    return (plan.isOrdered() ? rows : rows.sorted()).toList();
  }
}
