"""Python's values in the forms that the JVM and the server take."""

import array
import base64
import datetime
import decimal
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Protocol, TypeAlias


class Array(Protocol):
    """A NumPy array, or another with the same method."""

    def tolist(self) -> Any: ...


Vector: TypeAlias = Sequence[float] | Array
Vectors: TypeAlias = Sequence[Vector] | Array
Location: TypeAlias = str | os.PathLike[str]
Columns: TypeAlias = str | Iterable[str]
Metric: TypeAlias = Literal["cosine", "l2", "dot"]
Options: TypeAlias = Mapping[str, str | int | float | bool]


def names(columns: Columns) -> list[str]:
    return [columns] if isinstance(columns, str) else list(columns)


def texts(options: Options | None) -> dict[str, str]:
    """Leaves out None, which ``os.environ.get`` gives for a key that is not set."""
    return {
        key: str(value).lower() if isinstance(value, bool) else str(value)
        for key, value in (options or {}).items()
        if value is not None
    }


def to_json(value: object) -> str:
    return json.dumps(value, default=_plain, separators=(",", ":"))


def vector_json(vector: Vector) -> str:
    """As 32-bit floats, whose nine digits are written five times as fast as a double's 17."""
    values = vector.tolist() if hasattr(vector, "tolist") else vector
    try:
        numbers = ",".join(["%.9g"] * len(values)) % tuple(array.array("f", iter(values)))
    except (TypeError, OverflowError):
        return to_json(values)  # the server says what is wrong with it
    return to_json(values) if "n" in numbers else f"[{numbers}]"  # nan or inf


def vectors_json(vectors: Vectors) -> str:
    rows = vectors.tolist() if hasattr(vectors, "tolist") else vectors
    return f"[{','.join(map(vector_json, rows))}]"


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, decimal.Decimal):
        return str(value)
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    raise TypeError(
        f"Cannot send a {type(value).__name__}. Give a list, an array or a plain value."
    )
