"""The jar by spark-submit, on this Spark and those that ATLATL_TEST_SPARK_HOMES lists."""

import os
from pathlib import Path

import pytest

import atlatl
from support import EXTENSION, SPARK_HOME, finish, missing, submitted

OTHER_HOMES = os.environ.get("ATLATL_TEST_SPARK_HOMES", "").split(os.pathsep)


@pytest.mark.parametrize("home", [str(SPARK_HOME), *OTHER_HOMES], ids=lambda p: Path(p).parent.name)
def test_every_feature_runs(home, tmp_path):
    if not home:
        missing("ATLATL_TEST_SPARK_HOMES is not set")
    with submitted(
        "smoke.py",
        tmp_path,
        folder=tmp_path,
        master="local[2]",
        jars=atlatl.jar(),
        conf={"spark.sql.extensions": EXTENSION},
        home=Path(home),
    ) as job:
        output = finish(job)

    version = next(Path(home).glob("jars/spark-core_*")).stem.rpartition("-")[2]
    assert f"Passed on Spark {version}" in output
