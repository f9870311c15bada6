"""Late fetch by hand."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from atlatl._jvm import Jvm, apply, whole
from atlatl._values import Location, Options, texts

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession


class LanceTable:
    """One version of a Lance table: read its light columns, and fetch the heavy ones last."""

    def __init__(
        self,
        spark: SparkSession,
        uri: Location,
        *,
        version: int | None = None,
        tag: str | None = None,
        storage_options: Options | None = None,
    ) -> None:
        self._jvm = Jvm(spark, "LanceTable")
        pin = {key: str(it) for key, it in (("version", version), ("tag", tag)) if it is not None}
        with self._jvm.errors():
            self._table = self._jvm.type("spark.fetch.LanceTable").open(
                self._jvm.session, os.fspath(uri), texts(storage_options) | pin
            )
        self.uri: str = self._table.uri()
        self.version: int = self._table.version()

    def read(self, *columns: str) -> DataFrame:
        """These columns, and the row ids that ``fetch`` needs."""
        with self._jvm.errors():
            return self._jvm.frame(self._table.read(self._jvm.strings(list(columns))))

    def fetch(
        self,
        rows: DataFrame,
        *columns: str,
        id_column: str | None = None,
        trust_ids: bool = False,
        partitions: int | None = None,
        batch_rows: int | None = None,
        batch_bytes: int | None = None,
    ) -> DataFrame:
        """Adds columns of the table to rows that came from ``read``.

        ``id_column`` names the row ids if they are no longer ``_rowid``. ``trust_ids`` accepts ids
        of unknown origin, such as from a CSV file.
        """
        with self._jvm.errors():
            table = apply(
                self._table.trustIds() if trust_ids else self._table,
                idColumn=id_column,
                partitions=whole(partitions),
                batchRows=whole(batch_rows),
                batchBytes=whole(batch_bytes),
            )
            return self._jvm.frame(table.fetch(rows._jdf, self._jvm.strings(list(columns))))

    def __repr__(self) -> str:
        return f"LanceTable({self.uri!r}, version={self.version})"
