"""The jar on a standalone cluster of two workers, with MinIO."""

import json
import os
import signal
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

import atlatl
from support import (
    EXTENSION,
    SPARK_HOME,
    finish,
    free_port,
    listens,
    started,
    submitted,
    wait_for,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs 127.0.0.2 and /proc")

SPECULATION = {
    "spark.speculation": "true",
    "spark.speculation.quantile": "0.3",
    "spark.speculation.multiplier": "0",
    "spark.speculation.minTaskRuntime": "2s",
    "spark.speculation.efficiency.enabled": "false",
}


@pytest.fixture
def cluster(tmp_path):
    """The master's URL and the workers. Spark speculates only on another host, so each has one."""
    port = free_port()
    url = f"spark://127.0.0.1:{port}"
    with ExitStack() as stack:

        def daemon(kind, host, *arguments):
            name = f"org.apache.spark.deploy.{kind.lower()}.{kind}"
            command = ["bash", SPARK_HOME / "bin/spark-class", name, "--host", host]
            process = started(
                [*command, "--webui-port", "0", *arguments],
                tmp_path / f"{host}.log",
                SPARK_HOME=str(SPARK_HOME),
                SPARK_LOCAL_IP=host,
                SPARK_DAEMON_JAVA_OPTS="-XX:TieredStopAtLevel=1 -Dspark.master.rest.enabled=false",
            )
            return stack.enter_context(process)

        master = daemon("Master", "127.0.0.1", "--port", str(port))
        wait_for(lambda: listens(port), master)
        workers = [
            daemon("Worker", host, "--cores", "3", "--memory", "1g", "-d", tmp_path / host, url)
            for host in ("127.0.0.2", "127.0.0.3")
        ]
        yield url, dict(zip(("127.0.0.2", "127.0.0.3"), workers, strict=True))


def command_of(pid):
    return Path(f"/proc/{pid}/cmdline").read_text()


def executor_of(worker):
    tasks = Path(f"/proc/{worker.pid}/task").glob("*/children")
    children = [int(pid) for task in tasks for pid in task.read_text().split()]
    (pid,) = [pid for pid in children if "ExecutorBackend" in command_of(pid)]
    return pid


def disturbed_events(folder):
    """The event log from the start of the build that was disturbed."""
    text = "".join(log.read_text() for log in folder.glob("app-*"))
    start = text.find("test.disturbed")
    return [] if start < 0 else [json.loads(line) for line in text[start:].split("\n")[1:-1]]


def test_each_row_is_published_once_despite_speculation_and_a_lost_executor(
    cluster, minio, tmp_path
):
    url, workers = cluster
    options, bucket = minio
    conf = SPECULATION | {
        "spark.sql.extensions": EXTENSION,
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": tmp_path.as_uri(),
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.cores.max": "6",
    }
    arguments = ("s3://test/run", json.dumps(options))
    shards = bucket / "run/disturbed/shards"

    with submitted(
        "faulty_build.py", *arguments, folder=tmp_path, master=url, jars=atlatl.jar(), conf=conf
    ) as job:
        # The event log lags too far to time the kill by. Soon after the quick shard is uploaded,
        # each slow one has a copy on the other host, so both executors are writing.
        wait_for(lambda: any(shards.glob("*/db=00000")), job)
        time.sleep(5)
        victim = executor_of(workers["127.0.0.2"])
        assert "--add-modules=jdk.incubator.vector" in command_of(victim)
        assert not (bucket / "run/disturbed/_CURRENT").exists()
        os.kill(victim, signal.SIGKILL)
        output = finish(job)

    assert "Every row is there once" in output
    ends = [event for event in disturbed_events(tmp_path) if "Task End Reason" in event]
    assert any(end["Task Info"]["Speculative"] for end in ends)
    assert "ExecutorLostFailure" in {end["Task End Reason"]["Reason"] for end in ends}
