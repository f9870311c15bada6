"""Times LanceTable.fetch against the same recipe with pylance, in one PySpark session.

`bench/pages hand` runs it. Each side reads the light columns, keeps a share of the rows, sorts
them by address and fetches the HTML. The peer counts at its best batch size, with or without
reading ahead.
"""

import itertools
import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import lance
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

import atlatl

CORES = os.cpu_count() or 1
BATCH_BYTES = (1 << 20, 4 << 20, 16 << 20)
WARM_UP_STEP_SECONDS = 2.5
TURNS = 5
TURN_SECONDS = 0.3

Query = Callable[[], DataFrame]


def ours(table: atlatl.LanceTable, wanted: str) -> DataFrame:
    return table.fetch(table.read("id", "site").where(wanted), "html")


def peer(
    spark: SparkSession, table: lance.LanceDataset, wanted: str, batch_rows: int, ahead: bool
) -> DataFrame:
    uri, version = table.uri, table.version

    def read(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        pinned = lance.dataset(uri, version=version)
        fragments = pinned.get_fragments()
        own = [fragments[index] for batch in batches for index in batch["id"].to_pylist()]
        scan = pinned.scanner(["id", "site"], fragments=own, with_row_id=True, batch_size=65_536)
        for rows in scan.to_batches():
            yield rows.set_column(2, "_rowid", rows["_rowid"].view(pa.int64()))

    def fetch(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        pinned = lance.dataset(uri, version=version)

        def take(rows: pa.RecordBatch) -> pa.RecordBatch:
            html = pinned._take_rows(rows["_rowid"].to_pylist(), columns=["html"])["html"]
            return rows.append_column("html", html.chunk(0))

        steps = (b.slice(i, batch_rows) for b in batches for i in range(0, len(b), batch_rows))
        if not ahead:
            yield from map(take, steps)
            return
        with ThreadPoolExecutor(1) as thread:
            started = (thread.submit(take, rows) for rows in steps)
            for current, _ in itertools.pairwise(itertools.chain(started, [None])):
                assert current
                yield current.result()

    light = "id long, site int, _rowid long"
    fragments = len(table.get_fragments())
    return (
        spark.range(fragments, numPartitions=min(CORES, fragments))
        .mapInArrow(read, light)
        .where(wanted)
        .selectExpr("*", "int(shiftright(_rowid, 32)) as fragment")
        # Whole fragments for each core, which spares this side the sampling of a range partitioner.
        .repartitionById(CORES, "fragment")
        .drop("fragment")
        .sortWithinPartitions("_rowid")
        .mapInArrow(fetch, f"{light}, html string")
    )


def seconds(query: Query) -> float:
    start = time.perf_counter()
    query().write.format("noop").mode("overwrite").save()
    return time.perf_counter() - start


def median(query: Query, for_seconds: float) -> float:
    runs: list[float] = []
    while sum(runs) < for_seconds:
        runs.append(seconds(query))
    return statistics.median(runs)


def warm_up(query: Query) -> None:
    """Until it stops getting faster."""
    before = float("inf")
    while (now := median(query, WARM_UP_STEP_SECONDS)) < before * 0.98:
        before = now


def checksum(query: Query) -> object:
    return query().selectExpr("count(*)", "bit_xor(xxhash64(id, site, html))").head()


def compare(mine: Query, peers: list[Query]) -> tuple[float, float]:
    """The median times of the best peer and of ours, in turns."""
    assert checksum(mine) == checksum(peers[0]), "The two sides return different rows."
    warm_up(peers[0])
    warm_up(mine)
    finalists = sorted(peers, key=seconds)[:2]
    turns = [[median(query, TURN_SECONDS) for query in (*finalists, mine)] for _ in range(TURNS)]
    *theirs, own = map(statistics.median, zip(*turns, strict=True))
    return min(theirs), own


def main(cache: str, java_options: str, *sizes: str) -> None:
    os.environ["PYSPARK_PYTHON"] = sys.executable
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    os.environ["SPARK_SUBMIT_OPTS"] = java_options
    builder = (
        SparkSession.builder.master("local[*]")
        .config("spark.driver.memory", "6g")
        .config("spark.python.unix.domain.socket.enabled", True)
        .config("spark.ui.enabled", False)
        .config("spark.ui.showConsoleProgress", False)
        .config("spark.log.level", "ERROR")
    )
    spark = atlatl.configure(builder).getOrCreate()
    print("\n| Value bytes | Rows | pylance, s | Atlatl, s | Speed-up |\n" + "| --- " * 5 + "|")
    for size, every in itertools.product(map(int, sizes), (20, 1)):
        uri = f"{cache}/pages-{size}.lance"
        wanted = f"pmod(hash(id), {every}) = 0"
        peers: list[Query] = [
            partial(peer, spark, lance.dataset(uri), wanted, max(1, batch_bytes // size), ahead)
            for batch_bytes in BATCH_BYTES
            for ahead in (False, True)
        ]
        theirs, own = compare(partial(ours, atlatl.LanceTable(spark, uri), wanted), peers)
        cells = f"{size} | {100 // every}% | {theirs:.3f} | {own:.3f} | {theirs / own:.2f}x"
        print(f"| {cells} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
