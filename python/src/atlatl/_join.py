"""The nearest join."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from atlatl._errors import ConfigValidationError
from atlatl._jvm import Jvm, apply, real, whole
from atlatl._values import Columns, Location, Metric, Options, names, texts

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


def nearest_join(
    queries: DataFrame,
    index: Location | DataFrame,
    *,
    vector: str,
    k: int | None = None,
    payload: Columns | None = None,
    filter: str | None = None,
    max_distance: float | None = None,
    exclude_self: str | None = None,
    context_columns: Columns | Mapping[str, str] = (),
    all_contexts: bool = False,
    recall: float | None = None,
    exact: bool = False,
    probes: int | None = None,
    keep_unmatched: bool = False,
    skip_bad_rows: bool = False,
    snapshot: str | None = None,
    storage_options: Options | None = None,
    id: str | None = None,
    index_vector: str | None = None,
    metric: Metric | None = None,
    temp_dir: Location | None = None,
) -> DataFrame:
    """Each query's columns, then ``match_id``, ``distance``, ``rank`` and the payload.

    ``exclude_self`` names the queries' column of ids. ``index`` may be a DataFrame, of which a
    temporary index is built. ``id`` then names its ids, and ``index_vector`` its vectors if not
    ``vector``. On a cluster, ``temp_dir`` is a place that all nodes reach.
    """
    jvm = Jvm(queries.sparkSession, "nearest_join")
    if not isinstance(context_columns, Mapping):
        context_columns = {column: column for column in names(context_columns)}
    with jvm.errors():
        join = jvm.type("spark.join.NearestJoin").of(queries._jdf, vector)
        if isinstance(index, str | os.PathLike):
            join.index(os.fspath(index))
        elif id is None:
            raise ConfigValidationError("To search a DataFrame, name its id column with id=.")
        else:
            join.against(index._jdf, id, index_vector or vector)
        apply(
            join,
            k=whole(k),
            payload=None if payload is None else names(payload),
            filter=filter,
            maxDistance=real(max_distance),
            excludeSelf=exclude_self,
            contextColumns=texts(context_columns),
            recall=1.0 if exact else real(recall),
            probes=whole(probes),
            snapshot=snapshot,
            storageOptions=texts(storage_options),
            metric=jvm.metric(metric),
            tempDir=None if temp_dir is None else os.fspath(temp_dir),
        )
        if all_contexts:
            join.allContexts()
        if keep_unmatched:
            join.keepUnmatched()
        if skip_bad_rows:
            join.skipBadRows()
        return jvm.frame(join.run())
