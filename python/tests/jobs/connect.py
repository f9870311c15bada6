"""Through a Spark Connect server that has the jar. Argument: LOCATION"""

import sys

import pytest
from pyspark.sql import SparkSession

import atlatl

uri = sys.argv[1]
spark = SparkSession.builder.getOrCreate()
rows = spark.range(100).selectExpr("id", "array(id, 1) AS v", "repeat('x', id) AS html")

for call in (
    lambda: atlatl.configure(SparkSession.builder).getOrCreate(),
    lambda: atlatl.write_sharded(rows, uri, id="id", vector="v"),
    lambda: atlatl.nearest_join(rows, uri, vector="v"),
    lambda: atlatl.LanceTable(spark, uri),
    lambda: atlatl.advise(rows),
):
    with pytest.raises(atlatl.SparkConnectError, match="Use a classic session"):
        call()

rows.write.format("lance").save(uri)
spark.conf.set("spark.atlatl.lateFetch", "always")
query = spark.read.format("lance").load(uri).orderBy("id").select("id", "html")
assert [row.html for row in query.collect()] == ["x" * i for i in range(100)]
assert "LateFetch" in query._explain_string()
spark.stop()
