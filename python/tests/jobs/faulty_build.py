"""The smoke test, then a slow build for the test to disturb. Arguments: as for smoke.py"""

import json
import sys

import smoke
from pyspark.sql import SparkSession

import atlatl

spark = SparkSession.builder.getOrCreate()
location, options = sys.argv[1], json.loads(sys.argv[2])
smoke.run(spark, location, options)

# Shard 0 is done at once, and the others take at least 15 seconds each.
rows = smoke.pages(spark).selectExpr("id", "v", "if(id < 10, 0, 1 + id % 2) AS shard")
index = f"{location}/disturbed"
spark.sparkContext.setLocalProperty("test.disturbed", "true")
result = atlatl.write_sharded(
    rows,
    index,
    id="id",
    vector="v",
    shard_column="shard",
    shards=3,
    batch_size=100,
    max_writes_per_second=0.6,
    storage_options=options,
)
spark.sparkContext.setLocalProperty("test.disturbed", None)

everything = atlatl.nearest_join(
    rows.limit(1), index, vector="v", k=2 * smoke.ROWS, exact=True, storage_options=options
)
assert sorted(match.match_id for match in everything.collect()) == list(range(smoke.ROWS))
assert [shard.rows for shard in result.shards] == [10, 995, 995]
print("Every row is there once")
spark.stop()
