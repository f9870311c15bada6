"""Sharded vector indexes, late fetch of heavy columns and shuffle advice for PySpark.

PySpark is imported only when it is used, so the command and the HTTP client start without it.
"""

from atlatl._advisor import Advice, Finding, Recording, advise, record
from atlatl._client import Client, Hit
from atlatl._errors import (
    AtlatlError,
    BadRowsError,
    ConfigValidationError,
    CorruptIndexError,
    InvalidQueryError,
    PublishCurrentError,
    PublishManifestError,
    PublishRefusedError,
    ServerError,
    ShardAssignmentError,
    ShardCoverageError,
    SnapshotNotFoundError,
    SparkConnectError,
    StorageError,
    UnsupportedFormatError,
)
from atlatl._join import nearest_join
from atlatl._lance import LanceTable
from atlatl._session import configure, jar
from atlatl._writer import BuildResult, Shard, publish, write_sharded

__all__ = [
    "Advice",
    "AtlatlError",
    "BadRowsError",
    "BuildResult",
    "Client",
    "ConfigValidationError",
    "CorruptIndexError",
    "Finding",
    "Hit",
    "InvalidQueryError",
    "LanceTable",
    "PublishCurrentError",
    "PublishManifestError",
    "PublishRefusedError",
    "Recording",
    "ServerError",
    "Shard",
    "ShardAssignmentError",
    "ShardCoverageError",
    "SnapshotNotFoundError",
    "SparkConnectError",
    "StorageError",
    "UnsupportedFormatError",
    "advise",
    "configure",
    "jar",
    "nearest_join",
    "publish",
    "record",
    "write_sharded",
]
