"""Programs and servers that the tests start, all on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pyspark
import pytest

JOBS = Path(__file__).parent / "jobs"
SPARK_HOME = Path(pyspark.__file__).parent
EXTENSION = "dev.atlatl.spark.AtlatlExtensions"
SMALL_JOB = {
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.shuffle.partitions": "4",
    # These JVMs end before the optimizing compiler would pay.
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
}


def missing(reason):
    """Skips the test, but fails it in CI."""
    (pytest.fail if "CI" in os.environ else pytest.skip)(reason)


def program(name):
    return shutil.which(name) or missing(f"{name} is not on the PATH")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for(condition, *processes):
    """Gives the condition's first true value, unless one of the processes ends before."""
    deadline = time.monotonic() + 600
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        for process in processes:
            assert process.poll() is None, process.log.read_text()[-8000:]
        time.sleep(0.05)
    return value


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def started(command, log, **environment):
    """Runs a command in the log's folder, and ends it and its children afterwards."""
    with log.open("w") as output:
        process = subprocess.Popen(
            command,
            cwd=log.parent,
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    process.log = log
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def finish(process):
    """Asserts that the process succeeds, and gives its output."""
    status = process.wait(900)
    output = process.log.read_text()
    assert status == 0, output[-12000:]
    return output


def submitted(job, *arguments, folder, master, conf=(), jars=None, home=SPARK_HOME):
    command = ["bash", home / "bin/spark-submit", "--master", master]
    command += ["--jars", jars] if jars else []
    for key, value in (SMALL_JOB | {"spark.log.level": "WARN"} | dict(conf)).items():
        command += ["--conf", f"{key}={value}"]
    return started([*command, JOBS / job, *arguments], folder / "job.log", SPARK_HOME=str(home))
