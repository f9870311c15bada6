package dev.atlatl.spark.fetch;

import static dev.atlatl.spark.source.Tables.load;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * A seeded query with one right answer. Every step takes and returns the same columns, among them a
 * unique key {@code id}, so that steps combine freely and no order has ties.
 */
final class RandomPlan {
  private static final String[] JOINS = {"inner", "left", "right", "full", "semi", "anti"};
  private static final String[] HINTS = {"broadcast", "merge", "shuffle_hash"};

  private final SparkSession spark;
  private final List<String> tables;
  private final Random random;
  private final List<String> steps = new ArrayList<>();
  private boolean ordered;

  RandomPlan(SparkSession spark, List<String> tables, long seed) {
    this.spark = spark;
    this.tables = tables;
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
  }

  Dataset<Row> build() {
    Dataset<Row> rows = table();
    for (int left = 1 + random.nextInt(4); left > 0; left--) {
      rows = step(rows);
    }
    return switch (random.nextInt(6)) {
      case 0 -> rows.selectExpr("id", "length(html)", "note");
      case 1 -> rows.selectExpr("html as a", "html as b", "vector[0]");
      default -> rows;
    };
  }

  /** Whether the order of the rows is part of the answer. */
  boolean isOrdered() {
    return ordered;
  }

  private Dataset<Row> table() {
    int table = random.nextInt(tables.size());
    steps.add("table " + table);
    Dataset<Row> rows = load(spark, tables.get(table));
    return switch (random.nextInt(8)) {
      case 0 -> rows.where("site > 2");
      case 1 -> rows.sample(0.5, 7);
      case 2 -> rows.withColumn("score", col("_rowaddr").plus(col("_rowid")));
      default -> rows;
    };
  }

  private Dataset<Row> step(Dataset<Row> rows) {
    int kind = random.nextInt(25);
    steps.add("step " + kind);
    ordered = kind < 4;
    return switch (kind) {
      case 0 -> rows.orderBy(col("site").desc(), col("id"));
      case 1 -> rows.orderBy("html", "id");
      case 2 -> rows.orderBy("score", "id").limit(1 + random.nextInt(40));
      case 3 -> rows.orderBy("id").offset(3).limit(50);
      case 4 -> rows.repartition(3);
      case 5 -> rows.repartition(3, col("site")).sortWithinPartitions("score");
      case 6 -> rows.repartition(col("id"));
      case 7 -> rows.hint("rebalance").limit(1_000_000);
      case 8 -> rows.where("length(html) % 3 != 1 or html is null");
      case 24 -> rows.withColumn("html", expr("upper(html)")).orderBy("id").limit(30);
      case 9 -> rows.where("id % 4 != 0");
      case 10 -> rows.withColumn("score", expr("xxhash64(note)"));
      case 11, 12, 13 -> joinLabels(rows);
      case 14, 15 -> joinTable(rows, random.nextBoolean() ? rows : table());
      case 16 -> rekey(rows, "0").union(rekey(table(), "1"));
      case 17 -> over(rows, "row_number() %s").where("w <= 3").drop("w");
      case 18 ->
          over(rows, "length(lag(html) %s)").withColumn("score", expr("bigint(w)")).drop("w");
      case 19 -> rows.crossJoin(spark.range(2).toDF("copy")).dropDuplicates("id").drop("copy");
      case 20 -> group(rows, "site", "max_by(%s, id)", "max_by(%s, id)");
      case 21 -> group(rows, "id % 50", "max_by(%s, id)", "min_by(%s, id) filter (where site > 1)");
      case 22 ->
          group(rows, "id", "first(%s)", random.nextBoolean() ? "last(%s)" : "first(%s, true)");
      default -> rows.where("site in (select id from range(4)) or id % 5 = 0");
    };
  }

  /** The labels repeat some sites, lack others, and have one that no page has. */
  private Dataset<Row> joinLabels(Dataset<Row> rows) {
    Dataset<Row> labels = spark.range(6).selectExpr("id as label", "int(id % 4 * 3) as key");
    String type = pick(JOINS);
    Dataset<Row> joined = rows.join(labels.hint(pick(HINTS)), expr("site = key"), type);
    return type.matches("semi|anti") ? joined : rekey(joined, "label").drop("label", "key");
  }

  private Dataset<Row> joinTable(Dataset<Row> rows, Dataset<Row> other) {
    String type = pick(JOINS);
    String on =
        pick(
            "a.id = b.id",
            "a.id = b.id + 1",
            "a.html = b.html and length(a.html) > 0 and a.id = b.id");
    Dataset<Row> joined = rows.as("a").join(other.as("b").hint(pick(HINTS)), expr(on), type);
    return type.matches("semi|anti")
        ? joined
        : joined.selectExpr(
            "xxhash64(a.id, a.id is null, b.id) >> 2 as id",
            "a.site",
            "b.score",
            "b.html",
            "a.vector",
            "a.html as note");
  }

  private static Dataset<Row> rekey(Dataset<Row> rows, String salt) {
    return rows.withColumn("id", expr("xxhash64(id, id is null, " + salt + ") >> 2"));
  }

  private static Dataset<Row> over(Dataset<Row> rows, String function) {
    return rows.withColumn("w", expr(function.formatted("over (partition by site order by id)")));
  }

  private static Dataset<Row> group(Dataset<Row> rows, String key, String html, String vector) {
    return rows.groupBy(expr(key).as("key"))
        .agg(
            expr("max(id) as id"),
            expr("min(site) as site"),
            expr("count(*) as score"),
            expr(html.formatted("html") + " as html"),
            expr(vector.formatted("vector") + " as vector"),
            expr(html.formatted("note") + " as note"))
        .drop("key");
  }

  private String pick(String... choices) {
    String choice = choices[random.nextInt(choices.length)];
    steps.add(choice);
    return choice;
  }

  @Override
  public String toString() {
    return steps.toString();
  }
}
