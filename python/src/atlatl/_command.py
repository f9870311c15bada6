"""The ``atlatl`` command: the release's launcher, on PySpark's jars."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

from atlatl._session import RELEASE


def main() -> None:
    pyspark = find_spec("pyspark")
    if pyspark and pyspark.origin and Path(pyspark.origin).with_name("jars").is_dir():
        os.environ["SPARK_HOME"] = str(Path(pyspark.origin).parent)
    os.execvp("bash", ["bash", str(RELEASE / "bin/atlatl"), *sys.argv[1:]])
