"""Gives two large tenants a shard each. Every search sees only the rows of its own tenant.

python examples/tenant_routing.py INDEX
"""

import sys

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

import atlatl

index = sys.argv[1]
spark = atlatl.configure(SparkSession.builder).getOrCreate()

documents = spark.range(4000).select(
    "id",
    F.expr("array('acme', 'corp', 'ant', 'bee')[id % 4]").alias("tenant_id"),
    F.array([F.cos(F.col("id") * (1.1 + d)) for d in range(16)]).alias("embedding"),
)

# The expression's columns become the index's context.
result = atlatl.write_sharded(
    documents,
    index,
    id="id",
    vector="embedding",
    cel='tenant_id == "acme" ? 0u : tenant_id == "corp" ? 1u : 2u',
    shards=3,
)
print("Rows in each shard:", [shard.rows for shard in result.shards])

# ant and bee share a shard, but not their rows: a tenant's ids are all the same modulo 4.
queries = documents.where("id < 4")
matches = atlatl.nearest_join(queries, index, vector="embedding", k=3, context_columns="tenant_id")
for row in matches.groupBy("tenant_id").agg(F.collect_list("match_id").alias("ids")).collect():
    print(f"{row.tenant_id}: {sorted(row.ids)}")
