"""Times every command and API on tiny and large inputs. Nothing else may run meanwhile.

Usage: python bench/wide.py [TABLE[:WORD]]...   such as `commands:search api:lance python`
The tables are builds, commands, spark, api, engines and python; a word picks the rows that hold it.
Needs minio, and for the python table `pip install ./python`. JAVA_HOME is the JDK to measure.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

import lance
import numpy as np
import pyarrow as pa
import pyarrow.fs
import pyarrow.parquet as pq

from data import CACHE, Vectors, make
from servers import ATLATL, BUCKET, minio, serving

FOLDER = CACHE / "wide"
ROOT = Path(__file__).resolve().parent.parent
EVENTS = ROOT / "spark/src/test/resources/dev/atlatl/spark/advisor/spark-4.0-events.gz"
Rows = Iterator[tuple[str, ...]]


class Index(NamedTuple):
    """The first rows of wordnet, with its words as payload."""

    title: str
    rows: int = 50_000
    dim: int = 384
    metric: str = "cosine"
    backend: str = "cells"
    shards: int = 0


INDEXES = {
    "tiny": Index("100 rows", rows=100),
    "plain": Index("50,000 rows of 384"),
    "dim32": Index("32 dimensions", dim=32),
    "dim3072": Index("3,072 dimensions, 20,000 rows", rows=20_000, dim=3072),
    "dot": Index("Dot product, norms that span 10x", metric="dot"),
    "strings": Index("String ids"),
    "columns": Index("100 payload columns"),
    "heavy": Index("10 KB payloads, 20,000 rows", rows=20_000),
    "shards": Index("256 shards", shards=256),
    "lance": Index("lance backend, 20,000 rows", rows=20_000, backend="lance"),
    "sqlite": Index("sqlite-vec backend, 20,000 rows", rows=20_000, backend="sqlite-vec"),
    "million": Index("The million set", metric="l2"),
}
COMMANDS = [
    "--version",
    "--help",
    *(f"{command} tiny" for command in ("info", "history", "verify", "cleanup --dry-run")),
    "verify million",
    *(f"search {index} --like 17" for index in ("tiny", "million", "shards", "lance", "sqlite")),
    "search plain --like 17 --filter 'pos == \"noun\"'",
    "search million --like 17 --exact",
    *(f"search s3://{BUCKET}/{index} --like 17" for index in ("tiny", "shards")),
    *(f"search plain --queries 50000.{kind} --format jsonl" for kind in ("npy", "jsonl")),
    "search plain --queries 50000.npy",
    "serve tiny",
    "serve shards",
    "advise events.gz",
]
SPARK_COMMANDS = [
    "sql 'SELECT 1'",
    "build tiny.parquet OUT --id id --vector embedding",
    "build plain.parquet OUT --id id --vector embedding",
    "build 50000.jsonl OUT --id id --vector embedding",
]


def write_inputs(name: str, index: Index) -> None:
    source = make("million" if name == "million" else "wordnet")
    queries: Vectors = np.load(source / "queries.npy")
    if name == "million":
        Path("million.parquet").symlink_to(source / "base.parquet")
    else:
        random = np.random.default_rng(1)
        words = pq.read_table(source / "base.parquet", columns=["word", "pos"])[: index.rows]
        columns = {"id": np.arange(index.rows), "word": words["word"], "pos": words["pos"]}
        vectors: Vectors = np.load(source / "base.npy")[: index.rows]
        if index.dim != vectors.shape[1]:
            projection = random.standard_normal((vectors.shape[1], index.dim), np.float32)
            vectors, queries = vectors @ projection, queries @ projection
        if name == "dot":
            vectors *= 10 ** random.random((index.rows, 1), np.float32)
        elif name == "strings":
            columns["id"] = [random.bytes(16).hex() for _ in range(index.rows)]
        elif name == "columns":
            columns |= {f"c{n}": random.integers(1000, size=index.rows) for n in range(98)}
        elif name == "heavy":
            columns["text"] = [random.bytes(5000).hex() for _ in range(index.rows)]
        columns["embedding"] = pa.FixedSizeListArray.from_arrays(vectors.reshape(-1), index.dim)
        pq.write_table(pa.table(columns), f"{name}.parquet", row_group_size=10_000)
    np.save(f"{name}.npy", queries)


def prepare() -> None:
    for name, index in INDEXES.items():
        if not Path(f"{name}.npy").exists():
            write_inputs(name, index)
    if not Path("events.gz").exists():
        vectors = np.load(make("wordnet") / "base.npy")[-50_000:]
        np.save("50000.npy", vectors)
        rows = ({"id": n, "embedding": vector.tolist()} for n, vector in enumerate(vectors))
        Path("50000.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        shutil.copy(EVENTS, "events.gz")
    if missing := [name for name in INDEXES if not Path(name, "_CURRENT").exists()]:
        print("Built in seconds:", dict(zip(missing, build(missing, Path()), strict=True)))


def java(main: str, *arguments: object) -> list[str]:
    command = [str(ROOT / "bench/run"), f"wide.{main}", *map(str, arguments)]
    return subprocess.check_output(command, text=True).splitlines()


def build(names: list[str], folder: Path) -> list[str]:
    arguments = [(f"{name}.parquet", folder / name, *INDEXES[name][3:]) for name in names]
    return java("Builds", *(value for index in arguments for value in index))


@contextmanager
def on_s3() -> Iterator[None]:
    with minio() as url:
        time.sleep(1)
        s3 = pyarrow.fs.S3FileSystem(endpoint_override=url, region=os.environ["AWS_REGION"])
        for name in ("tiny", "plain", "shards"):
            pyarrow.fs.copy_files(str(FOLDER / name), f"{BUCKET}/{name}", None, s3)
        yield


def least_seconds(work: Callable[[], object], times: int) -> float:
    def seconds() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(seconds() for _ in range(times))


def rate(search: Callable[[Vectors], object], queries: Vectors) -> str:
    return f"{len(queries) / least_seconds(lambda: [search(q) for q in queries], 3):,.0f}"


def atlatl(command: str) -> None:
    """Runs it to its end, or until it listens."""
    if command.startswith("serve "):
        with serving(command.removeprefix("serve ")):
            return
    with tempfile.TemporaryDirectory() as scratch:
        arguments = [ATLATL, *shlex.split(command.replace("OUT", scratch))]
        done = subprocess.run(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    if done.returncode:
        sys.exit(f"atlatl {command}: {done.stderr.decode()}")


def command_seconds(command: str, times: int) -> float:
    """The second call of a kind saves its classes in the background, for the third."""
    seconds = []
    for _ in range(times):
        seconds.append(least_seconds(partial(atlatl, command), 1))
        while any(ROOT.glob("cli/target/launcher/classes-*.part-*.list")):
            time.sleep(0.1)
    return min(seconds)


def builds(word: str) -> Rows:
    yield "Build, in a running session", "Seconds"
    names = [name for name, index in INDEXES.items() if word in index.title and name != "million"]
    with tempfile.TemporaryDirectory() as scratch:
        build_after_warm_up = ["plain", *names]
        seconds = build(build_after_warm_up, Path(scratch))[1:]
    yield from zip((INDEXES[name].title for name in names), seconds, strict=True)


def commands(word: str) -> Rows:
    yield "`atlatl`", "Seconds"
    with on_s3():
        for command in (command for command in COMMANDS if word in command):
            times = 3 if "--queries" in command else 5
            yield f"`{command}`", f"{command_seconds(command, times):.2f}"


def spark(word: str) -> Rows:
    yield "`atlatl`, with Spark", "Seconds"
    for command in (command for command in SPARK_COMMANDS if word in command):
        yield f"`{command}`", f"{command_seconds(command, 3):.1f}"


def api(word: str) -> Rows:
    yield "`IndexReader`", "Open and first search, ms", "Queries a second", "Recall"
    cases = {index.title: (name, f"{name}.npy", 10) for name, index in INDEXES.items()}
    cases |= {f"k = {k:,}": ("plain", "plain.npy", k) for k in (1, 1000)}
    for name in ("plain", "shards"):
        cases[f"{INDEXES[name].title}, on S3"] = f"s3://{BUCKET}/{name}", f"{name}.npy", 10
    cases = {title: case for title, case in cases.items() if word in title}
    with on_s3():
        lines = java("Searches", *(value for case in cases.values() for value in case))
    yield from ((title, *line.split("\t")) for title, line in zip(cases, lines, strict=True))


def engines(word: str) -> Rows:
    """The backends' own engines from Python, on the same shard and for the same columns."""
    import apsw
    import sqlite_vec  # type: ignore[import-untyped]

    yield "Engine alone", "Queries a second"
    (folder,) = Path("lance").glob("shards/*/*/*")
    (file,) = Path("sqlite").glob("shards/*/*/*/*")
    dataset = lance.dataset(folder)
    database = apsw.Connection(str(file))
    database.enable_load_extension(True)
    database.load_extension(sqlite_vec.loadable_path())
    database.execute("PRAGMA mmap_size = 1000000000")
    sql = "SELECT items.* FROM vectors JOIN items USING (rowid) WHERE vector MATCH ? AND k = 10"
    nearest = {"column": "vector", "k": 10, "ef": 32, "refine_factor": 1}
    columns = ["id", "word", "pos", "_distance"]
    searches: dict[str, Callable[[Vectors], object]] = {
        "pylance": lambda query: dataset.to_table(columns, nearest=nearest | {"q": query}),
        "sqlite-vec": lambda query: database.execute(sql, [query.tobytes()]).fetchall(),
    }
    queries = np.load("plain.npy")[:200]
    yield from ((name, rate(search, queries)) for name, search in searches.items() if word in name)


def python(word: str) -> Rows:
    from pyspark.sql import SparkSession

    import atlatl

    yield "Python", "Result"
    queries = np.load("plain.npy")
    if word in "import":
        start = partial(subprocess.check_call, [sys.executable, "-c", "import atlatl"])
        yield "`python -c 'import atlatl'`", f"{least_seconds(start, 5):.2f} s"
    if word in "Client":
        with serving("plain") as url, atlatl.Client(url) as client:
            batch = partial(client.search_batch, queries[:1000])
            yield "`Client.search_batch`", f"{1000 / least_seconds(batch, 20):,.0f} a second"
            yield "`Client.search`", f"{rate(client.search, queries)} a second"
    if word in "Spark":
        builder = atlatl.configure(SparkSession.builder).config("spark.ui.enabled", False)
        with builder.getOrCreate() as session, tempfile.TemporaryDirectory() as scratch:
            for name in ("tiny", "plain"):
                rows, index = session.read.parquet(f"{name}.parquet"), Path(scratch, name)
                write = partial(atlatl.write_sharded, rows, index, id="id", vector="embedding")
                yield f"`write_sharded`, {INDEXES[name].title}", f"{least_seconds(write, 2):.1f} s"
                join = atlatl.nearest_join(rows, index, vector="embedding").write.format("noop")
                seconds = least_seconds(partial(join.mode("append").save), 2)
                yield "`nearest_join` of those rows", f"{seconds:.1f} s"


TABLES = {table.__name__: table for table in (builds, commands, spark, api, engines, python)}

if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    os.chdir(FOLDER)
    prepare()
    for choice in sys.argv[1:] or TABLES:
        table, _, word = choice.partition(":")
        for number, row in enumerate(TABLES[table](word)):
            print(f"| {' | '.join(row)} |" + ("" if number else "\n|" + " --- |" * len(row)))
        print(flush=True)
