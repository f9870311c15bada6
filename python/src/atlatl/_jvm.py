"""Calls into the driver's JVM."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from atlatl import _errors
from atlatl._errors import AtlatlError, ConfigValidationError, SparkConnectError

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

BRIDGE = "runtime.PythonBridge"


def connect_error(call: str) -> SparkConnectError:
    return SparkConnectError(
        f"atlatl.{call} needs the driver's JVM, which Spark Connect does not expose. Use a classic "
        "session, such as by spark-submit. Lance tables and late fetch do work through Connect "
        "when the server has Atlatl's jar and extension."
    )


class Jvm:
    """Atlatl's classes in the JVM of one session."""

    def __init__(self, spark: SparkSession, call: str) -> None:
        if type(spark).__module__.startswith("pyspark.sql.connect"):
            raise connect_error(call)
        self.spark = spark
        self.session: Any = spark._jsparkSession
        self._view: Any = spark._jvm
        self._call = call

    def type(self, name: str) -> Any:
        """A class under ``dev.atlatl``."""
        from py4j.java_gateway import JavaClass

        found = getattr(self._view, f"dev.atlatl.{name}")
        if not isinstance(found, JavaClass):
            raise ConfigValidationError(
                f"atlatl.{self._call} cannot find Atlatl's jar in this Spark session. Start the "
                "session with atlatl.configure(SparkSession.builder), or pass the file that "
                "atlatl.jar() names to --jars."
            )
        return found

    def strings(self, values: list[str]) -> Any:
        """A ``String[]``, for a method with variable arguments."""
        gateway: Any = self.spark.sparkContext._gateway
        array = gateway.new_array(self._view.java.lang.String, len(values))
        for position, value in enumerate(values):
            array[position] = value
        return array

    def metric(self, name: str | None) -> Any:
        return None if name is None else self.type("Metric").named(name)

    def frame(self, dataset: Any) -> DataFrame:
        from pyspark.sql import DataFrame

        return DataFrame(dataset, self.spark)

    @contextmanager
    def errors(self) -> Iterator[None]:
        """Turns Atlatl's Java exceptions into Python's, and lets all others pass."""
        try:
            yield
        except Exception as failure:
            # PySpark wraps some exceptions, and leaves the others to Py4J.
            thrown = getattr(failure, "java_exception", None) or getattr(failure, "_origin", None)
            cause = thrown and self.type(BRIDGE).cause(thrown)
            if cause is None:
                raise
            name = cause.getClass().getSimpleName().replace("Exception", "Error")
            error = getattr(_errors, name, AtlatlError)(cause.getMessage())
            if isinstance(error, _errors.PublishCurrentError):
                error.snapshot = cause.snapshot()
            raise error from None


def apply(builder: Any, **settings: object) -> Any:
    """Calls a Java builder's method for each setting that is not None."""
    for method, value in settings.items():
        if value is not None:
            builder = getattr(builder, method)(value)
    return builder


def whole(number: int | None) -> int | None:
    """Py4J takes no NumPy integer."""
    return None if number is None else operator.index(number)


def real(number: float | None) -> float | None:
    return None if number is None else float(number)
