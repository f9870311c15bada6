"""Each feature once, for spark-submit with the jar. Arguments: LOCATION [STORAGE_OPTIONS_JSON]"""

import json
import sys

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

import atlatl

ROWS = 2000


def pages(spark):
    return spark.range(ROWS, numPartitions=4).select(
        "id",
        F.array([F.cos(F.col("id") * (1.1 + d)).cast("float") for d in range(8)]).alias("v"),
        F.repeat(F.sha2(F.col("id").cast("string"), 256), 100).alias("html"),
    )


def fetch_late(spark, uri, options):
    pages(spark).write.format("lance").options(**options).save(uri)
    table = spark.read.format("lance").options(**options).load(uri)
    labels = spark.range(0, ROWS, 50).hint("merge")
    expected = pages(spark).where("id % 50 = 0").select("id", "html").collect()

    spark.conf.set("spark.atlatl.lateFetch", "always")
    query = table.join(labels, "id").orderBy("id").select("id", "html")
    assert query.collect() == expected
    assert "LateFetch" in query._jdf.queryExecution().executedPlan().toString()
    spark.conf.unset("spark.atlatl.lateFetch")

    by_hand = atlatl.LanceTable(spark, uri, storage_options=options)
    fetched = by_hand.fetch(by_hand.read("id").where("id % 50 = 0"), "html")
    assert sorted(fetched.select("id", "html").collect()) == expected
    return table


def build_and_join(table, index, backend, options):
    result = atlatl.write_sharded(
        table, index, id="id", vector="v", backend=backend, shards=2, storage_options=options
    )
    assert (result.rows, result.backend) == (ROWS, backend)
    join(table, index, options)


def join(table, index, options):
    queries = table.where("id < 20").select("id", "v")
    matches = atlatl.nearest_join(
        queries, index, vector="v", k=1, filter="id % 2 == 0", storage_options=options
    ).collect()
    assert len(matches) == 20
    assert all(match.match_id % 2 == 0 for match in matches)
    assert all(match.match_id == match.id for match in matches if match.id % 2 == 0)


def join_in_sql(spark, table, location, options):
    for key, value in options.items():
        spark.conf.set(f"spark.atlatl.storage.{key}", value)
    table.select("id", "v").createOrReplaceTempView("pages")
    queries = "(SELECT * FROM pages WHERE id < 3)"
    expected = [(0, 0), (1, 1), (2, 2)]

    call = f"nearest_join(TABLE{queries}, '{location}/cells', 'v', k => 1)"
    assert sorted(spark.sql(f"SELECT id, match_id FROM {call}").collect()) == expected

    if tuple(map(int, spark.version.split(".")[:2])) >= (4, 2):
        spark.conf.set("spark.atlatl.nearestJoin.rewrite", "always")
        spark.conf.set("spark.atlatl.nearestJoin.tempDir", f"{location}/temporary")
        query = spark.sql(
            f"SELECT q.id, p.id FROM {queries} q JOIN pages p "
            "APPROX NEAREST 1 BY DISTANCE vector_l2_distance(q.v, p.v)"
        )
        assert sorted(query.collect()) == expected
        assert "IndexedNearest" in query._jdf.queryExecution().executedPlan().toString()


def run(spark, location, options):
    table = fetch_late(spark, f"{location}/pages.lance", options)
    for backend in ("cells", "lance", "sqlite-vec"):
        build_and_join(table, f"{location}/{backend}", backend, options)
    # Now the queries travel to their shards.
    spark.conf.set("spark.atlatl.nearestJoin.maxIndexBytes", 1)
    join(table, f"{location}/cells", options)
    spark.conf.unset("spark.atlatl.nearestJoin.maxIndexBytes")
    join_in_sql(spark, table, location, options)

    advice = atlatl.advise(pages(spark).repartition(3, "id"))
    shares = {it["name"]: it["share"] for it in advice.json["exchanges"][0]["columns"]}
    assert shares["html"] > shares["id"], advice
    assert "<svg" in advice.html
    with atlatl.record(spark) as recording:
        spark.range(100).repartition(3).collect()
    assert recording.advice().shuffle_bytes > 0

    java = spark._jvm.System.getProperty("java.specification.version")
    modules = spark._jvm.ModuleLayer.boot().toString()
    assert "jdk.incubator.vector" in modules
    print(f"Passed on Spark {spark.version}, JDK {java}")


if __name__ == "__main__":
    run(SparkSession.builder.getOrCreate(), sys.argv[1], json.loads([*sys.argv, "{}"][2]))
