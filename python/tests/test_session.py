import shutil
import subprocess
import sys
import zipfile

import pytest
from pyspark.sql import SparkSession

import atlatl
from support import (
    EXTENSION,
    JOBS,
    SMALL_JOB,
    SPARK_HOME,
    finish,
    free_port,
    listens,
    started,
    submitted,
    wait_for,
)


def test_configure_gives_the_running_session_again(spark):
    assert atlatl.configure(SparkSession.builder).getOrCreate() is spark
    assert spark.conf.get("spark.sql.extensions") == EXTENSION


def test_configure_ships_the_jar_and_keeps_what_spark_submit_was_given(tmp_path):
    zipfile.ZipFile(tmp_path / "other.jar", "w").close()
    # The workers of local-cluster write into SPARK_HOME.
    home = tmp_path / "spark"
    shutil.copytree(SPARK_HOME / "bin", home / "bin")
    for name in ("jars", "python"):
        (home / name).symlink_to(SPARK_HOME / name)

    with submitted(
        "configured.py",
        tmp_path / "index",
        folder=tmp_path,
        master="local",
        jars=tmp_path / "other.jar",
        conf={"spark.sql.extensions": "org.example.Other"},
        home=home,
    ) as job:
        output = finish(job)

    assert f"other.jar,file://{atlatl.jar()}\n" in output
    assert f"extensions: org.example.Other,{EXTENSION}\n" in output


def test_configure_refuses_a_remote_that_is_set_afterwards():
    with pytest.raises(atlatl.SparkConnectError):
        atlatl.configure(SparkSession.builder).remote("sc://127.0.0.1:1").getOrCreate()


def test_spark_connect_runs_what_it_can_and_names_the_rest(tmp_path):
    port = free_port()
    conf = SMALL_JOB | {
        "spark.sql.extensions": EXTENSION,
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": port,
    }
    command = ["bash", SPARK_HOME / "bin/spark-submit", "--master=local[2]", "--jars", atlatl.jar()]
    command += [f"--conf={key}={value}" for key, value in conf.items()]
    command += ["--class=org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"]
    client = [sys.executable, JOBS / "connect.py", tmp_path / "pages"]
    with started(command, tmp_path / "server.log", SPARK_HOME=str(SPARK_HOME)) as server:
        wait_for(lambda: listens(port), server)
        with started(client, tmp_path / "job.log", SPARK_REMOTE=f"sc://127.0.0.1:{port}") as job:
            finish(job)


def test_importing_the_package_does_not_load_spark():
    check = "import atlatl, sys; assert not {'pyspark', 'py4j', 'numpy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
