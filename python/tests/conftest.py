import os
import sys

import numpy as np
import pytest
from pyspark.sql import SparkSession

import atlatl
from support import SMALL_JOB, free_port, listens, program, started, wait_for

os.environ.update(
    PYSPARK_PYTHON=sys.executable,
    SPARK_LOCAL_IP="127.0.0.1",
    SPARK_SCALA_VERSION="2.13",
    AWS_EC2_METADATA_DISABLED="true",
    JAVA_OPTS="-Xshare:auto",  # the command saves no classes
)
os.environ.pop("SPARK_HOME", None)


@pytest.fixture(scope="session", autouse=True)
def scratch(tmp_path_factory):
    """Killed JVMs leave their temporary files, among them Lance's large library."""
    folder = tmp_path_factory.mktemp("scratch")
    os.environ["JAVA_TOOL_OPTIONS"] = f'-Djava.io.tmpdir="{folder}"'


@pytest.fixture(scope="session")
def spark(scratch):
    builder = SparkSession.builder.master("local[2]").config(map=SMALL_JOB)
    session = atlatl.configure(builder).getOrCreate()
    yield session
    session.stop()


@pytest.fixture(scope="session")
def vectors():
    return np.random.default_rng(1).normal(size=(300, 8)).astype(np.float32)


@pytest.fixture(scope="session")
def rows(spark, vectors):
    data = [(i, v.tolist(), f"page {i}", ["en", "de", "fr"][i % 3]) for i, v in enumerate(vectors)]
    return spark.createDataFrame(data, "id long, v array<float>, title string, lang string").cache()


@pytest.fixture(scope="session")
def index(rows, tmp_path_factory):
    folder = tmp_path_factory.mktemp("index")
    atlatl.write_sharded(
        rows, folder, id="id", vector="v", payload=["title", "lang"], metric="l2", shards=2
    )
    return folder


@pytest.fixture(scope="session")
def nearest(vectors):
    """The ids in the order of their distance from one row."""
    return lambda row: np.linalg.norm(vectors - vectors[row], axis=1).argsort().tolist()


@pytest.fixture
def minio(tmp_path):
    """The storage options of a server with the bucket ``test``, and that bucket's folder."""
    port = free_port()
    bucket = tmp_path / "minio/test"
    bucket.mkdir(parents=True)
    command = [program("minio"), "server", f"--address=127.0.0.1:{port}", "--certs-dir=certs"]
    options = {
        "endpoint": f"http://127.0.0.1:{port}",
        "region": "us-east-1",
        "access_key_id": "dummy-access-key",
        "secret_access_key": "dummy-secret-key",
    }
    with started(
        [*command, bucket.parent],
        tmp_path / "minio.log",
        MINIO_ROOT_USER=options["access_key_id"],
        MINIO_ROOT_PASSWORD=options["secret_access_key"],
        MINIO_BROWSER="off",
        MINIO_UPDATE="off",
    ) as server:
        wait_for(lambda: listens(port), server)
        yield options, bucket
