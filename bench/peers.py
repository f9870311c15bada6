"""The peers that run from Python. Each index is built once, into the data set's folder."""

import os
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from data import DataSet, Vectors, bucket_of

K = 10
Ids = NDArray[np.int64]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


class Peer(ABC):
    """One index. A setting is a breadth, which raises recall, and one of the depths."""

    system: str
    depths: tuple[int, ...] = (0,)
    max_breadth = 2048

    def __init__(self, data: DataSet, name: str) -> None:
        self.data = data
        self.name = name

    @cached_property
    def index(self) -> Any:
        path = self.data.folder / "peers" / f"{self.system}-{self.name}"
        done = path.with_name(f"{path.name}.done")
        if not done.exists():
            path.parent.mkdir(exist_ok=True)
            self.build(path)
            done.touch()
        return self.load(path)

    @abstractmethod
    def build(self, path: Path) -> None: ...

    @abstractmethod
    def load(self, path: Path) -> Any: ...

    @abstractmethod
    def batch(self, queries: Vectors, breadth: int, depth: int) -> Ids: ...

    def seconds_singly(self, queries: Vectors, breadth: int, depth: int) -> float:
        """Without Python's overhead. By default, a batch is a native loop of single searches."""
        return seconds(lambda: self.batch(queries, breadth, depth))


class Faiss(Peer):
    system = "FAISS"

    def __init__(self, data: DataSet, name: str) -> None:
        super().__init__(data, name)
        self.graph = name.startswith("HNSW")
        if self.graph:
            self.system = "FAISS-HNSW"
        else:
            self.depths = (2, 3, 4, 6, 9, 14, 22, 35)
            self.max_breadth = min(512, int(name.split(",")[0].removeprefix("IVF")))

    def train(self) -> Any:
        import faiss

        metric = faiss.METRIC_INNER_PRODUCT if self.data.cosine else faiss.METRIC_L2
        index = faiss.index_factory(self.data.base.shape[1], self.name, metric)
        if self.graph:
            index.hnsw.efConstruction = 200
        index.train(self.data.base)
        index.add(self.data.base)
        return index

    def build(self, path: Path) -> None:
        import faiss

        faiss.write_index(self.train(), str(path))

    def load(self, path: Path) -> Any:
        import faiss

        return faiss.read_index(str(path))

    def tune(self, breadth: int, depth: int) -> None:
        import faiss

        faiss.omp_set_num_threads(1)
        if self.graph:
            self.index.hnsw.efSearch = breadth
        else:
            faiss.extract_index_ivf(self.index).nprobe = breadth
            self.index.k_factor = depth

    def batch(self, queries: Vectors, breadth: int, depth: int) -> Ids:
        self.tune(breadth, depth)
        return np.asarray(self.index.search(queries, K)[1])

    def seconds_singly(self, queries: Vectors, breadth: int, depth: int) -> float:
        import faiss

        self.tune(breadth, depth)
        distances, ids = np.empty(K, np.float32), np.empty(K, np.int64)
        out = faiss.swig_ptr(distances), faiss.swig_ptr(ids)
        pointers = [faiss.swig_ptr(query) for query in queries]

        def loop(index: Any) -> float:
            return seconds(lambda: [index.search_c(1, query, K, *out) for query in pointers])

        return loop(self.index) - loop(faiss.IndexFlatL2(queries.shape[1]))


class Hnswlib(Peer):
    system = "hnswlib"

    def empty(self) -> Any:
        import hnswlib

        return hnswlib.Index("ip" if self.data.cosine else "l2", self.data.base.shape[1])

    def build(self, path: Path) -> None:
        index = self.empty()
        index.init_index(len(self.data.base), int(self.name.removeprefix("M")), 200)
        index.add_items(self.data.base)
        index.save_index(str(path))

    def load(self, path: Path) -> Any:
        index = self.empty()
        index.load_index(str(path))
        return index

    def batch(self, queries: Vectors, breadth: int, depth: int) -> Ids:
        self.index.set_ef(breadth)
        return np.asarray(self.index.knn_query(queries, K, num_threads=1)[0], np.int64)


class Scann(Peer):
    """Named by its leaves, its dimensions per block, and "soar" if rows stand in two leaves."""

    system = "ScaNN"
    depths = (15, 20, 30, 45, 70, 110, 180, 300)
    max_breadth = 400

    def build(self, path: Path) -> None:
        import scann

        leaves, block, *soar = self.name.split(",")
        cosine = self.data.cosine
        builder = scann.scann_ops_pybind.builder(
            self.data.base, K, "dot_product" if cosine else "squared_l2"
        )
        builder.tree(
            int(leaves),
            1,
            training_sample_size=250_000,
            spherical=cosine,
            quantize_centroids=True,
            soar_lambda=1.5 if soar else None,
        )
        builder.score_ah(int(block), 0.2 if cosine else float("nan")).reorder(K)
        path.mkdir(exist_ok=True)
        builder.build().serialize(str(path))

    def load(self, path: Path) -> Any:
        import scann

        return scann.scann_ops_pybind.load_searcher(str(path))

    def batch(self, queries: Vectors, breadth: int, depth: int) -> Ids:
        return np.asarray(self.index.search_batched(queries, K, depth, breadth)[0], np.int64)

    def seconds_singly(self, queries: Vectors, breadth: int, depth: int) -> float:
        import scann

        def loop(index: Any, rows: list[Vectors], leaves: int) -> float:
            search = index.searcher.search
            return seconds(lambda: [search(query, K, depth, leaves) for query in rows])

        tiny = scann.scann_ops_pybind.builder(np.eye(K, 1, dtype=np.float32), K, "dot_product")
        overhead = loop(tiny.score_brute_force().build(), list(queries[:, :1].copy()), -1)
        return loop(self.index, list(queries), breadth) - overhead


class Lance(Peer):
    """HNSW with scalar quantization in one partition. Its time includes Python's overhead."""

    system = "Lance"
    depths = (2,)
    max_breadth = 1024

    def build(self, path: Path) -> None:
        import lance
        import pyarrow as pa

        base = self.data.base
        ids = np.arange(len(base))
        vectors = pa.FixedSizeListArray.from_arrays(base.reshape(-1), base.shape[1])
        rows = pa.table({"id": ids, "bucket": bucket_of(ids), "vector": vectors})
        table = lance.write_dataset(rows, path, mode="overwrite")
        table.create_index("vector", "IVF_HNSW_SQ", num_partitions=1, m=16, ef_construction=200)
        table.create_scalar_index("bucket", "BTREE")

    def load(self, path: Path) -> Any:
        import lance

        return lance.dataset(path)

    def batch(self, queries: Vectors, breadth: int, depth: int, where: str | None = None) -> Ids:
        settings = {"column": "vector", "k": K, "ef": max(breadth, K * depth)}
        found = np.full((len(queries), K), -1)
        for row, query in enumerate(queries):
            nearest = settings | {"q": query, "refine_factor": depth}
            hits = self.index.to_table(["id", "_distance"], where, nearest=nearest, prefilter=True)
            found[row, : len(hits)] = hits["id"]
        return found


def is_wanted(system: str) -> bool:
    """Graphs of a million rows take long to build. ATLATL_BENCH_SKIP can name systems to skip."""
    return system not in os.environ.get("ATLATL_BENCH_SKIP", "").split(",")


def all_peers(data: DataSet) -> Iterator[Peer]:
    return (peer for peer in indexes(data) if is_wanted(peer.system))


def indexes(data: DataSet) -> Iterator[Peer]:
    rows, dim = data.base.shape
    lists = [128, 256, 512] if rows < 500_000 else [1024, 2048, 4096]
    for count in lists:
        for block in (2, 4):
            yield Faiss(data, f"IVF{count},PQ{dim // block}x4fs,RFlat")
    yield Faiss(data, f"IVF{lists[1]},PQ{dim // 8}x4fs,RFlat")
    yield Faiss(data, f"IVF{lists[1]},RaBitQfs,RFlat")
    for block in (2, 4):
        yield Scann(data, f"{lists[2]},{block}" + (",soar" if data.cosine else ""))
    yield Hnswlib(data, "M16")
    yield Faiss(data, "HNSW16")
    yield Lance(data, "HNSW-SQ")
