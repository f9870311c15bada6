"""A client for ``atlatl serve``."""

from __future__ import annotations

import json
import os
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import TYPE_CHECKING, Any, TypedDict
from urllib.parse import urlsplit

from atlatl._errors import ConfigValidationError, InvalidQueryError, ServerError
from atlatl._values import Vector, Vectors, to_json, vector_json, vectors_json

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack


@dataclass(frozen=True)
class Hit:
    id: int | str
    distance: float
    payload: dict[str, Any]


class SearchOptions(TypedDict, total=False):
    """The fields of ``POST /search``. One that is None is left out."""

    k: int | None
    filter: str | None
    context: Mapping[str, Any] | None
    all_contexts: bool | None
    recall: float | None
    exact: bool | None
    max_distance: float | None
    probes: int | None
    shards: Sequence[int] | None
    payload: Sequence[str] | None


class Client:
    """Searches over HTTP, on connections that it keeps open. Threads and forks may share one."""

    def __init__(
        self, url: str = "http://127.0.0.1:8080", *, token: str | None = None, timeout: float = 30
    ) -> None:
        self._url = urlsplit(url)
        if self._url.scheme not in ("http", "https") or not self._url.hostname or "@" in url:
            raise ConfigValidationError("Give a URL like http://host:8080, with no user in it.")
        self._timeout = timeout
        self._headers = {"Content-Type": "application/json"}
        if token is not None:
            if not (token.strip().isascii() and token.strip().isprintable()):
                raise ConfigValidationError("The token must be one line of ASCII characters.")
            self._headers["Authorization"] = f"Bearer {token.strip()}"
        self._idle: deque[HTTPConnection] = deque()
        self._process = os.getpid()

    def search(self, vector: Vector, **options: Unpack[SearchOptions]) -> list[Hit]:
        """The nearest rows, nearest first."""
        return _hits(self._search("vector", vector_json(vector), options))

    def search_batch(self, vectors: Vectors, **options: Unpack[SearchOptions]) -> list[list[Hit]]:
        """The hits of each vector, all from one snapshot."""
        answers = self._search("vectors", vectors_json(vectors), options)
        return [_hits(answer) for answer in answers]

    def search_like(self, id: int | str, **options: Unpack[SearchOptions]) -> list[Hit]:
        """The rows nearest to the one with this id."""
        return _hits(self._search("like", to_json(id), options))

    def info(self) -> dict[str, Any]:
        """The snapshot that the server answers from."""
        return dict(self._request("GET", "/info"))

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _search(self, target: str, target_json: str, options: SearchOptions) -> Any:
        given = {key: value for key, value in options.items() if value is not None}
        fields = [f'"{target}":{target_json}', to_json(given)[1:-1]]
        return self._request("POST", "/search", f"{{{','.join(filter(None, fields))}}}".encode())

    def _request(self, method: str, path: str, body: bytes | None = None) -> Any:
        url = self._url.geturl()
        try:
            status, text = self._exchange(method, self._url.path.rstrip("/") + path, body)
        except (OSError, HTTPException) as failure:
            raise ServerError(f"No answer from {url}: {failure}.") from failure
        try:
            answer = json.loads(text)
            if status == 200:
                return answer
            message = answer["error"]
        except (ValueError, LookupError, TypeError):
            raise ServerError(f"{url} answered {status}, but not as Atlatl.", status) from None
        raise InvalidQueryError(message) if status == 400 else ServerError(message, status)

    def _exchange(self, method: str, path: str, body: bytes | None) -> tuple[int, bytes]:
        # After a fork, two processes on one connection would read each other's answers.
        if self._process != os.getpid():
            self._idle, self._process = deque(), os.getpid()
        try:
            connection, reused = self._idle.pop(), True
        except IndexError:
            kind = HTTPSConnection if self._url.scheme == "https" else HTTPConnection
            connection, reused = kind(self._url.netloc, timeout=self._timeout), False
        try:
            connection.request(method, path, body, self._headers)
            response = connection.getresponse()
            text = response.read()
        except (OSError, HTTPException) as failure:
            connection.close()
            # The server closes idle connections, and every request is safe to repeat.
            if reused and not isinstance(failure, TimeoutError):
                return self._exchange(method, path, body)
            raise
        self._idle.append(connection)
        return response.status, text


def _hits(answer: Any) -> list[Hit]:
    return [Hit(hit["id"], hit["distance"], hit["payload"]) for hit in answer["hits"]]
