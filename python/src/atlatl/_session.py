"""Starts Spark with the jar and the extension."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from atlatl._errors import ConfigValidationError
from atlatl._jvm import connect_error

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

RELEASE = Path(__file__).parent / "jvm"
EXTENSION = "dev.atlatl.spark.AtlatlExtensions"
CLASS_PATH = "SPARK_DIST_CLASSPATH"


def jar() -> str:
    """The path of the runtime jar, for ``spark-submit --jars``."""
    for path in RELEASE.glob("lib/atlatl-runtime-*.jar"):
        return str(path)
    raise ConfigValidationError(
        f"{RELEASE} holds no jar. Install the package with pip, which builds it."
    )


def configure(builder: SparkSession.Builder) -> SparkSession.Builder:
    """Makes the builder's ``getOrCreate`` add Atlatl's jar and extension.

    Jars and extensions from the builder, spark-submit or spark-defaults.conf are kept.
    """
    create = builder.getOrCreate

    def create_with_atlatl() -> SparkSession:
        _prepare(builder)
        return create()

    builder.getOrCreate = create_with_atlatl  # type: ignore[method-assign]
    return builder


def _prepare(builder: SparkSession.Builder) -> None:
    options = builder._options
    if _is_connect(options):
        raise connect_error("configure")

    from pyspark import SparkConf, SparkContext

    if running := SparkContext._active_spark_context:
        if EXTENSION not in running.getConf().get("spark.sql.extensions", ""):
            raise ConfigValidationError(
                "Spark is already running without Atlatl, and takes extensions only at its start. "
                f"Call spark.stop() first, or start it with --jars {jar()} "
                f"--conf spark.sql.extensions={EXTENSION}"
            )
        return

    # Only a running JVM knows what spark-submit and spark-defaults.conf have set.
    _start_jvm(options)
    conf = SparkConf().setAll(list(options.items()))

    def add(key: str, value: str, unless: str) -> None:
        given = conf.get(key, "")
        builder.config(key, given if unless in given else f"{given},{value}".lstrip(","))

    add("spark.sql.extensions", EXTENSION, unless=EXTENSION)
    # A local executor shares the driver's classes, and need not wait for a copy of the jar.
    if not re.fullmatch(r"local(\[.*)?", conf.get("spark.master", "local")):
        add("spark.jars", Path(jar()).as_uri(), unless=Path(jar()).name)


def _start_jvm(options: dict[str, Any]) -> None:
    """Afterwards the driver's JVM runs, and finds the jar's classes."""
    from pyspark import SparkConf, SparkContext

    # A new JVM gets the jar on its own class path, since a thread of Lance looks only there.
    before = os.environ.pop(CLASS_PATH, "")
    os.environ[CLASS_PATH] = os.pathsep.join(filter(None, [before, jar()]))
    try:
        SparkContext._ensure_initialized(conf=SparkConf().setAll(list(options.items())))
    finally:
        del os.environ[CLASS_PATH]
        os.environ.update({CLASS_PATH: before} if before else {})
    view: Any = SparkContext._jvm
    loader = view.Thread.currentThread().getContextClassLoader()
    loader.addURL(view.java.io.File(jar()).toURI().toURL())


def _is_connect(options: dict[str, Any]) -> bool:
    mode = options.get("spark.api.mode", os.environ.get("SPARK_API_MODE", ""))
    return (
        mode.lower() == "connect"
        or "spark.remote" in options
        or "SPARK_REMOTE" in os.environ
        or "SPARK_CONNECT_MODE_ENABLED" in os.environ
    )
