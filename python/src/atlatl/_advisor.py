"""The shuffle advisor."""

from __future__ import annotations

import html
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any

from atlatl._jvm import Jvm

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession


@dataclass(frozen=True)
class Finding:
    """One thing to change, with the bytes and the time at stake."""

    kind: str
    message: str
    fix: str
    bytes: int
    task_seconds: float


class Advice:
    """What fills a job's shuffles. It shows as text in a terminal, and as HTML in a notebook."""

    def __init__(self, advice: Any) -> None:
        self.text: str = advice.text()
        self.html: str = advice.html()
        self.json: dict[str, Any] = json.loads(advice.json())
        self.shuffle_bytes: int = self.json["shuffle_bytes"]
        self.findings = [
            Finding(*(finding[field.name] for field in fields(Finding)))
            for finding in self.json["findings"]
        ]

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles apart from the notebook's.
        return (
            f'<iframe sandbox title="Shuffle advice" srcdoc="{html.escape(self.html)}" '
            'style="width: 100%; height: 720px; border: 0"></iframe>'
        )


class Recording:
    """The queries that ran inside ``with record(spark)``."""

    def __init__(self, jvm: Jvm, recording: Any) -> None:
        self._jvm = jvm
        self._recording = recording

    def advice(self) -> Advice:
        with self._jvm.errors():
            return Advice(self._recording.advice())


def advise(df: DataFrame) -> Advice:
    """Advises on a DataFrame without running it, from its plan and a small sample."""
    jvm = Jvm(df.sparkSession, "advise")
    with jvm.errors():
        return Advice(jvm.type("spark.advisor.Advisor").analyze(df._jdf))


@contextmanager
def record(spark: SparkSession) -> Iterator[Recording]:
    """Measures the queries that run in the ``with`` block."""
    jvm = Jvm(spark, "record")
    with jvm.errors():
        recording = jvm.type("spark.advisor.Advisor").record(jvm.session)
    try:
        yield Recording(jvm, recording)
    finally:
        with jvm.errors():
            recording.close()
