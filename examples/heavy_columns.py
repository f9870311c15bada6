"""Joins a table of web pages, and keeps their HTML out of the shuffle.

python examples/heavy_columns.py TABLE
"""

import sys

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

import atlatl

uri = sys.argv[1]
spark = atlatl.configure(SparkSession.builder).getOrCreate()

# 4,000 pages of 16 KB, and labels for one in twenty.
html = F.expr("array_join(transform(sequence(1, 125), i -> sha2(id || '/' || i, 512)), '')")
spark.range(4000).withColumn("html", html).write.format("lance").mode("overwrite").save(uri)
# The hint stands in for labels that are too many to broadcast.
labels = spark.range(0, 4000, 20).withColumn("label", F.col("id") % 7).hint("merge")


def run(name: str, rows: DataFrame) -> None:
    with atlatl.record(spark) as recording:
        count = len(rows.select("id", "label", "html").collect())
    print(f"{name}: {count} rows, {recording.advice().shuffle_bytes} bytes shuffled")


pages = spark.read.format("lance").load(uri)

spark.conf.set("spark.atlatl.lateFetch", "off")
print(atlatl.advise(pages.join(labels, "id")))
run("Carried", pages.join(labels, "id"))

# The default. The same code now moves row ids, and fetches the HTML of the rows that remain.
spark.conf.unset("spark.atlatl.lateFetch")
run("Automatic", pages.join(labels, "id"))

table = atlatl.LanceTable(spark, uri)
run("By hand", table.fetch(table.read("id").join(labels, "id"), "html"))
