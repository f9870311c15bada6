"""Builds and publishes snapshots."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from atlatl._jvm import BRIDGE, Jvm, apply, real, whole
from atlatl._values import Columns, Location, Metric, Options, Vectors, names, texts, to_json

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession


@dataclass(frozen=True)
class Shard:
    number: int
    rows: int
    bytes: int
    attempt: int
    checkpoint_id: str


@dataclass(frozen=True)
class BuildResult:
    """A finished build. ``recall`` is measured, and ``timings`` are the steps' seconds."""

    snapshot: str
    published: bool
    rows: int
    dim: int
    metric: str
    backend: str
    strategy: str
    recall: float
    skipped_rows: int
    shuffle_bytes: int
    manifest_location: str = field(repr=False)
    labels: dict[str, str] = field(repr=False)
    skipped_examples: list[str] = field(repr=False)
    shards: list[Shard] = field(repr=False)
    timings: dict[str, float] = field(repr=False)


def write_sharded(
    df: DataFrame,
    index: Location,
    *,
    id: str,
    vector: str,
    payload: Columns = (),
    metric: Metric | None = None,
    dim: int | None = None,
    backend: Literal["cells", "lance", "sqlite-vec"] | None = None,
    index_options: Options | None = None,
    shards: int | None = None,
    strategy: Literal["cluster", "lsh", "explicit", "cel"] | None = None,
    centroids: Vectors | None = None,
    hash_bits: int | None = None,
    hyperplanes: Vectors | None = None,
    shard_column: str | None = None,
    cel: str | None = None,
    cel_columns: Mapping[str, str] | None = None,
    recall: float | None = None,
    max_bad_rows: int | None = None,
    max_bad_fraction: float | None = None,
    seed: int | None = None,
    sample_size: int | None = None,
    batch_size: int | None = None,
    max_writes_per_second: float | None = None,
    verify_routing: bool | None = None,
    labels: Options | None = None,
    storage_options: Options | None = None,
    publish: bool | None = None,
    force: bool | None = None,
    progress: Callable[[str, int, int], object] | None = None,
) -> BuildResult:
    """Builds a snapshot of ``df`` in a folder or an ``s3://`` prefix, and publishes it.

    An option that is None has the default of Java's ``IndexWriter``. An option of a strategy
    implies that strategy. ``progress`` is called with the step, and its finished and total tasks.
    Whatever this raises, the current snapshot stays whole.
    """
    jvm = Jvm(df.sparkSession, "write_sharded")
    bridge = jvm.type(BRIDGE)
    with jvm.errors():
        writer = apply(
            jvm.type("spark.build.IndexWriter").to(os.fspath(index)),
            id=id,
            vector=vector,
            payload=names(payload),
            metric=jvm.metric(metric),
            dim=whole(dim),
            backend=backend,
            indexOptions=texts(index_options),
            sharding=bridge.sharding(
                strategy,
                whole(shards),
                None if centroids is None else to_json(centroids),
                whole(hash_bits),
                None if hyperplanes is None else to_json(hyperplanes),
                shard_column,
                cel,
                texts(cel_columns),
            ),
            recall=real(recall),
            maxBadRows=whole(max_bad_rows),
            maxBadFraction=real(max_bad_fraction),
            seed=whole(seed),
            sampleSize=whole(sample_size),
            batchSize=whole(batch_size),
            maxWritesPerSecond=real(max_writes_per_second),
            verifyRouting=verify_routing,
            labels=texts(labels),
            storageOptions=texts(storage_options),
            publish=publish,
            force=force,
            progress=None if progress is None else _Progress(jvm.spark, progress),
        )
        fields = json.loads(bridge.json(writer.write(df._jdf)))
    return BuildResult(**{**fields, "shards": [Shard(**shard) for shard in fields["shards"]]})


def publish(
    spark: SparkSession,
    index: Location,
    snapshot: str,
    *,
    force: bool = False,
    storage_options: Options | None = None,
) -> None:
    """Makes a finished snapshot current, after ``publish=False`` or a ``PublishCurrentError``."""
    jvm = Jvm(spark, "publish")
    with jvm.errors():
        admin = jvm.type("IndexAdmin").open(os.fspath(index), texts(storage_options))
        try:
            admin.publish(snapshot, force)
        finally:
            admin.close()


class _Progress:
    def __init__(self, spark: SparkSession, update: Callable[[str, int, int], object]) -> None:
        from pyspark.java_gateway import ensure_callback_server_started

        ensure_callback_server_started(spark.sparkContext._gateway)  # type: ignore[no-untyped-call]
        self._update = update

    def update(self, step: str, done: int, total: int) -> None:
        self._update(step, done, total)

    class Java:
        implements = ("dev.atlatl.spark.build.BuildProgress",)
