"""Against ``atlatl serve``, as the wheel installs it."""

import datetime
import json
import multiprocessing
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import atlatl
from atlatl._session import RELEASE
from atlatl._values import vector_json
from support import free_port, program, started, wait_for


@pytest.fixture(scope="module")
def url(index, tmp_path_factory):
    log = tmp_path_factory.mktemp("server") / "log"
    command = [program("atlatl"), "serve", index, "--port=0", "--format=jsonl"]
    with started(command, log, ATLATL_TOKEN="dummy", XDG_CACHE_HOME=str(log.parent)) as server:
        yield wait_for(lambda: re.search(r'"url":"(.+?)"', log.read_text()), server)[1]


@pytest.fixture
def client(url):
    with atlatl.Client(url, token="dummy\n") as client:
        yield client


def test_a_vector_may_be_a_list_or_an_array(client, vectors, nearest):
    hits = client.search(vectors[7], k=np.int64(3), exact=True, filter=None)

    assert [hit.id for hit in hits] == nearest(7)[:3]
    assert hits[0] == atlatl.Hit(7, 0, {"title": "page 7", "lang": "de"})
    assert client.search(vectors[7].tolist(), k=3, exact=True) == hits
    assert client.search(list(vectors[7]), k=3, exact=True) == hits


def test_a_batch_keeps_its_order(client, vectors):
    answers = client.search_batch(vectors[:5], k=1, payload=["lang"])

    assert [hits[0].id for hits in answers] == [0, 1, 2, 3, 4]
    assert answers[0][0].payload == {"lang": "en"}
    assert client.search_batch([]) == []


def test_a_search_may_start_from_a_row(client, nearest):
    hits = client.search_like(0, k=2, filter="lang == 'de'", exact=True)

    assert [hit.id for hit in hits] == [id for id in nearest(0) if id % 3 == 1][:2]


def test_threads_share_a_client(client, vectors):
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda vector: client.search(vector, k=1)[0].id, vectors[:80])

    assert list(found) == list(range(80))


def test_a_fork_opens_its_own_connection(client):
    def port():
        client.info()
        return client._idle[-1].sock.getsockname()[1]

    forks = multiprocessing.get_context("fork")
    ports = forks.Queue()
    own = port()
    child = forks.Process(target=lambda: ports.put(port()))
    child.start()
    child.join(30)

    assert ports.get(timeout=1) != own
    assert port() == own


def test_a_connection_that_was_closed_is_replaced(client):
    client.info()
    client._idle[0].sock.shutdown(socket.SHUT_RDWR)

    assert client.info()["rows"] == 300


def test_the_server_has_the_vector_api(client):
    assert "--add-modules" not in client.info()["kernel"]


@pytest.mark.parametrize(
    ("vector", "options", "message"),
    [
        ([1, 2], {}, "8"),
        (np.full(8, np.nan), {}, "NaN"),
        ([None] * 8, {}, "position 0"),
        ([1] * 8, {"top_k": 3}, "top_k"),
        ([1] * 8, {"context": {"day": datetime.date(2024, 1, 2)}}, "no context"),
    ],
)
def test_a_wrong_query_gives_the_servers_reason(client, vector, options, message):
    with pytest.raises(atlatl.InvalidQueryError, match=message):
        client.search(vector, **options)


def test_other_failures_are_server_errors(url):
    with pytest.raises(atlatl.ServerError) as refused:
        atlatl.Client(url, token="wrong").info()
    assert refused.value.status == 401
    with pytest.raises(atlatl.ServerError, match="No answer from"):
        atlatl.Client(f"http://127.0.0.1:{free_port()}").info()
    with pytest.raises(atlatl.ConfigValidationError, match="URL like"):
        atlatl.Client("localhost:8080")


def test_doubles_are_sent_as_their_nearest_floats():
    doubles = np.random.default_rng(1).standard_normal(5000) * np.logspace(-30, 30, 5000)

    assert np.array_equal(np.float32(json.loads(vector_json(doubles))), np.float32(doubles))


def test_the_command_gives_its_version_and_help_without_spark():
    launcher = ["bash", RELEASE / "bin/atlatl"]

    version = subprocess.run([*launcher, "--version"], capture_output=True, text=True, check=True)

    assert re.fullmatch(r"atlatl [\d.]+\n", version.stdout)
    assert "WARNING" not in version.stderr
    assert "Build a snapshot" in subprocess.check_output([*launcher, "--help"], text=True)


def test_the_command_builds_on_pysparks_jars(vectors, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    np.save(tmp_path / "vectors.npy", vectors)
    command = [program("atlatl"), "build", "vectors.npy", "index", "--format=jsonl"]

    assert '"rows":300' in subprocess.check_output(command, cwd=tmp_path, text=True)
