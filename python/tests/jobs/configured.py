"""For spark-submit without Atlatl's jar or extension. Argument: LOCATION"""

import sys

import pytest
from pyspark.sql import SparkSession

import atlatl

plain = SparkSession.builder.master("local").getOrCreate()
with pytest.raises(atlatl.ConfigValidationError, match=r"cannot find Atlatl's jar.*--jars"):
    atlatl.advise(plain.range(1))
with pytest.raises(atlatl.ConfigValidationError, match="already running without Atlatl"):
    atlatl.configure(SparkSession.builder).getOrCreate()
plain.stop()

spark = atlatl.configure(SparkSession.builder).master("local-cluster[1,1,1024]").getOrCreate()
rows = spark.range(50, numPartitions=1).selectExpr("id", "array(id, 1) AS v")
assert atlatl.write_sharded(rows, sys.argv[1], id="id", vector="v").rows == 50
print("jars:", spark.sparkContext.getConf().get("spark.jars"))
print("extensions:", spark.conf.get("spark.sql.extensions"))
spark.stop()
