"""The servers that benchmarks start, all on loopback."""

import json
import os
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ATLATL = str(Path(__file__).resolve().parent.parent / "bin/atlatl")
BUCKET = "bench"
KEY = "dummy-bench-key"


@contextmanager
def running(command: list[str], **variables: str) -> Iterator[subprocess.Popen[str]]:
    environment = os.environ | variables
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def minio() -> Iterator[str]:
    """Gives its URL, and points this process and its children at it."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    os.environ.pop("AWS_SESSION_TOKEN", None)
    os.environ.update(
        AWS_ENDPOINT_URL_S3=f"http://{address}",
        AWS_ACCESS_KEY_ID=KEY,
        AWS_SECRET_ACCESS_KEY=KEY,
        AWS_REGION="us-east-1",
        AWS_EC2_METADATA_DISABLED="true",
    )
    settings = {"ROOT_USER": KEY, "ROOT_PASSWORD": KEY, "BROWSER": "off", "UPDATE": "off"}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "data", BUCKET).mkdir(parents=True)
        options = ["--quiet", "--address", address, "--certs-dir", f"{folder}/certs"]
        variables = {f"MINIO_{name}": value for name, value in settings.items()}
        with running(["minio", "server", *options, f"{folder}/data"], **variables):
            yield f"http://{address}"


@contextmanager
def serving(index: object) -> Iterator[str]:
    """Gives the URL of `atlatl serve`, once it listens."""
    with running([ATLATL, "serve", str(index), "--port=0", "--format=jsonl"]) as server:
        assert server.stdout
        yield json.loads(server.stdout.readline())["url"]
