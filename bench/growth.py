"""Builds and searches 1 and 10 million generated vectors in a 2 GB heap, through bin/atlatl.

Usage: python bench/growth.py
"""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from data import CACHE, Vectors

ATLATL = Path(__file__).parent.parent / "bin/atlatl"
FOLDER = CACHE / "scale"
DIM = 96
FILE_ROWS = 250_000


def vectors(count: int, seed: int) -> Vectors:
    """Overlapping clusters, whose spread falls from one dimension to the next as in real data."""
    centres = np.random.default_rng(0).standard_normal((5000, DIM), np.float32)
    random = np.random.default_rng(seed)
    points = centres[random.integers(len(centres), size=count)]
    points += random.standard_normal((count, DIM), np.float32)
    points /= np.sqrt(np.arange(1, DIM + 1, dtype=np.float32))
    return points


def make(rows: int) -> Path:
    folder = FOLDER / f"{rows}.parquet"
    folder.mkdir(parents=True, exist_ok=True)
    for first in range(0, rows, FILE_ROWS):
        path = folder / f"part-{first}.parquet"
        if not path.exists():
            values = pa.FixedSizeListArray.from_arrays(vectors(FILE_ROWS, first + 2).ravel(), DIM)
            table = pa.table({"id": np.arange(first, first + FILE_ROWS), "embedding": values})
            pq.write_table(table, path, use_dictionary=False, compression="none")
    return folder


def atlatl(*arguments: object) -> tuple[list[Any], float]:
    command = [str(ATLATL), *map(str, arguments), "--format", "jsonl"]
    # With a sharing flag of ours, the launcher writes no class archive beside the measurement.
    environment = os.environ | {"JAVA_OPTS": "-Xmx2g -Xshare:auto"}
    start = time.perf_counter()
    output = subprocess.check_output(command, env=environment, text=True)
    return [json.loads(line) for line in output.splitlines()], time.perf_counter() - start


def ids(answer: Any) -> set[int]:
    return {hit["id"] for hit in answer["hits"]}


def measure(rows: int) -> float:
    table, index, queries = make(rows), FOLDER / "index", FOLDER / "queries.npy"
    shutil.rmtree(index, ignore_errors=True)
    options = ("--id", "id", "--vector", "embedding", "--metric", "l2")
    (built,), build_seconds = atlatl("build", table, index, *options)
    np.save(queries, vectors(20_000, 1))
    found, search_seconds = atlatl("search", index, "--queries", queries)
    np.save(queries, vectors(20_000, 1)[:200])
    truth, _ = atlatl("search", index, "--queries", queries, "--exact")
    pairs = zip(found, truth, strict=False)
    recall = np.mean([len(ids(mine) & ids(true)) / len(ids(true)) for mine, true in pairs])
    print(
        f"{rows:,} rows in {len(built['shards'])} shards: build {build_seconds:.1f} s, "
        f"20,000 queries {search_seconds:.1f} s with start-up, "
        f"recall {built['recall']:.3f} stated and {recall:.3f} on 200 fresh queries; "
        f"{sum(shard['bytes'] for shard in built['shards']) / rows:.0f} bytes a row"
    )
    shutil.rmtree(index)
    return build_seconds


if __name__ == "__main__":
    small = measure(1_000_000)
    print(f"{measure(10_000_000) / small:.1f}x the build time")
