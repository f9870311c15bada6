"""The peer of LanceTable.fetch: the same recipe in PySpark with pylance, at its best batch size."""

import os
import statistics
import sys
import time
from collections.abc import Iterator

import lance
import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession

CORES = os.cpu_count() or 1


def query(spark: SparkSession, uri: str, every: int, batch_rows: int) -> DataFrame:
    table = lance.dataset(uri)
    version = table.version
    fragments = len(table.get_fragments())

    def read(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        parts = lance.dataset(uri, version=version).get_fragments()
        for batch in batches:
            for index in batch["id"].to_pylist():
                for rows in parts[index].to_batches(columns=["id", "site"], with_row_id=True):
                    yield rows.set_column(2, "_rowid", rows["_rowid"].cast(pa.int64()))

    def fetch(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        pinned = lance.dataset(uri, version=version)
        for batch in batches:
            for start in range(0, len(batch), batch_rows):
                rows = batch.slice(start, batch_rows)
                html = pinned._take_rows(rows["_rowid"].to_pylist(), columns=["html"])["html"]
                yield rows.append_column("html", html.chunk(0))

    light = "id long, site int, _rowid long"
    return (
        spark.range(fragments, numPartitions=min(CORES, fragments))
        .mapInArrow(read, light)
        .where(f"pmod(hash(id), {every}) = 0")
        .selectExpr("*", "int(shiftright(_rowid, 32)) as fragment")
        # One task a fragment, which spares this side the sampling of a range partitioner.
        .repartitionById(fragments, "fragment")
        .drop("fragment")
        .sortWithinPartitions("_rowid")
        .mapInArrow(fetch, f"{light}, html string")
    )


def seconds(spark: SparkSession, uri: str, every: int, batch_rows: int) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        query(spark, uri, every, batch_rows).write.format("noop").mode("overwrite").save()
        times.append(time.perf_counter() - start)
    return statistics.median(times[2:])


def main(cache: str, *sizes: str) -> None:
    os.environ["PYSPARK_PYTHON"] = sys.executable
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    spark = (
        SparkSession.builder.master("local[*]")
        .config("spark.driver.memory", "6g")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .config("spark.log.level", "ERROR")
        .getOrCreate()
    )
    for size in map(int, sizes):
        uri = f"{cache}/pages-{size}.lance"
        batches = {max(1, batch_bytes // size) for batch_bytes in (1 << 20, 2 << 20, 8 << 20)}
        for every in (20, 1):
            best = min(seconds(spark, uri, every, rows) for rows in batches)
            print(f"| {size} | PySpark | {100 // every}% | {best:.3f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
