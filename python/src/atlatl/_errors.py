"""One exception for each of Java's: ``BadRowsException`` is ``BadRowsError`` here."""


class AtlatlError(Exception):
    """A failure whose message names the cause and the remedy."""


class ConfigValidationError(AtlatlError, ValueError):
    """An option is missing, out of range, or does not fit the data. Nothing was changed."""


class InvalidQueryError(AtlatlError, ValueError):
    """The index cannot answer the search as asked, such as for a vector of the wrong length."""


class BadRowsError(AtlatlError):
    """The input has more bad rows than allowed, or an id twice. Nothing was published."""


class ShardAssignmentError(AtlatlError):
    """A row has no valid shard, or the stored router sends it elsewhere."""


class ShardCoverageError(AtlatlError):
    """The written shards do not hold each input row exactly once. Nothing was published."""


class PublishManifestError(AtlatlError):
    """The shards were built, but their manifest was not written. Nothing was published."""


class PublishCurrentError(AtlatlError):
    """The snapshot is complete but may not be current. Pass ``snapshot`` to ``publish``."""

    snapshot: str


class PublishRefusedError(AtlatlError):
    """A guard stopped the snapshot from becoming current, or cleanup has removed it."""


class SnapshotNotFoundError(AtlatlError):
    """The location holds no index, or the index holds no such snapshot."""


class CorruptIndexError(AtlatlError):
    """A file of an index is missing, cut off or changed."""


class UnsupportedFormatError(AtlatlError):
    """Another tool or a newer Atlatl wrote this index."""


class StorageError(AtlatlError):
    """A disk or an object store failed, or refused access. The same call may succeed later."""


class SparkConnectError(AtlatlError):
    """The call needs the driver's JVM, which a Spark Connect client cannot reach."""


class ServerError(AtlatlError):
    """The HTTP server refused a request with ``status``, or gave no answer, when that is None."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status
