"""Makes the benchmark data sets, in a cache outside the repository.

Each set is a folder with base.parquet, base.npy, queries.npy and truth.npy.
Usage: python bench/data.py fashion wordnet million
"""

import gzip
import os
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

CACHE = Path(os.environ.get("ATLATL_BENCH_CACHE", Path.home() / ".cache/atlatl-bench"))
QUERIES = 2000
TRUE_NEIGHBOURS = 100
# Filters keep the rows whose bucket is under one of these, out of 1,000.
BUCKETS = (1, 10, 100, 500)


@dataclass
class Source:
    metric: str
    vectors: Vectors
    payload: dict[str, list[str]] = field(default_factory=dict)


def fashion() -> Source:
    """Fashion-MNIST (Zalando Research), from Debian's dataset-fashion-mnist."""
    folder = Path("/usr/share/datasets/fashion-mnist")

    def images(name: str) -> Vectors:
        pixels = gzip.decompress((folder / f"{name}-images-idx3-ubyte.gz").read_bytes())
        return np.frombuffer(pixels, np.uint8, offset=16).reshape(-1, 784).astype(np.float32)

    return Source("l2", np.vstack([images("train"), images("t10k")[:QUERIES]]))


def synsets() -> Iterator[tuple[str, str, str]]:
    for part in ("noun", "verb", "adj", "adv"):
        for line in Path(f"/usr/share/wordnet/data.{part}").read_text().splitlines():
            if not line.startswith(" "):
                fields, gloss = line.split(" | ", 1)
                yield fields.split()[4].replace("_", " "), part, gloss.strip()


def embed(texts: list[str]) -> Vectors:
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from tokenizers import Tokenizer

    model = "Xenova/all-MiniLM-L6-v2"
    session = onnxruntime.InferenceSession(hf_hub_download(model, "onnx/model.onnx"))
    tokenizer = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json"))
    tokenizer.enable_truncation(128)
    tokenizer.no_padding()
    tokens = [encoding.ids for encoding in tokenizer.encode_batch(texts)]
    lengths = np.array([len(ids) for ids in tokens])
    vectors = np.empty((len(texts), 384), np.float32)
    # Texts of one length share a batch, so that nothing is padded.
    for length in np.unique(lengths):
        same = np.flatnonzero(lengths == length)
        for rows in np.array_split(same, -(-len(same) // 128)):
            ids = np.array([tokens[row] for row in rows], np.int64)
            inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            vectors[rows] = session.run(None, inputs)[0].mean(axis=1)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors


def wordnet() -> Source:
    """WordNet 3.0 (Princeton University), from Debian's wordnet-base, embedded by MiniLM."""
    rows = list(synsets())
    rows = [rows[i] for i in np.random.default_rng(1).permutation(len(rows))]
    columns = {name: [row[i] for row in rows] for i, name in enumerate(("word", "pos", "gloss"))}
    return Source("cosine", embed([f"{word}: {gloss}" for word, _, gloss in rows]), columns)


def million() -> Source:
    """SIFT descriptors of the photos in Debian's wallpaper packages."""
    import cv2

    photos = sorted(Path("/usr/share/backgrounds").rglob("*.jpg"))
    # This one picture comes in three sizes.
    photos = [photo for photo in photos if not photo.name.startswith("Elephants_")]
    for wallpaper in sorted(Path("/usr/share/wallpapers").glob("*/contents/images")):
        photos += sorted(wallpaper.glob("*.jpg"), key=lambda path: path.stat().st_size)[-1:]
    sift = cv2.SIFT.create(nfeatures=60_000, contrastThreshold=0.005)
    found = []
    for photo in photos:
        image = cv2.imread(str(photo), cv2.IMREAD_GRAYSCALE)
        scale = min(1.0, 2560 / image.shape[1])
        image = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        descriptors = sift.detectAndCompute(image, None)[1]
        if descriptors is not None:
            found.append(descriptors.astype(np.uint8))
    distinct = np.unique(np.vstack(found).view("V128")).view(np.uint8).reshape(-1, 128)
    chosen = np.random.default_rng(1).choice(len(distinct), 1_000_000 + QUERIES, replace=False)
    return Source("l2", distinct[chosen].astype(np.float32))


def webster() -> Source:
    """Paragraphs of the GCIDE dictionary, from Debian's dict-gcide, embedded by MiniLM."""
    text = gzip.decompress(Path("/usr/share/dictd/gcide.dict.dz").read_bytes()).decode("latin-1")
    # Brackets and backslashes hold sources, etymologies and pronunciations.
    plain = (re.sub(r"\[[^]]*]|\\[^\\]*\\|[{}]", "", part) for part in text.split("\n\n"))
    paragraphs = sorted({" ".join(part.split()) for part in plain if len(part.split()) >= 5})
    chosen = np.random.default_rng(1).choice(len(paragraphs), 150_000 + QUERIES, replace=False)
    return Source("cosine", embed([paragraphs[i] for i in chosen]))


def tokens() -> Source:
    """The token embeddings of Google's multilingual BERT."""
    from huggingface_hub import hf_hub_download
    from safetensors import safe_open

    model = hf_hub_download("google-bert/bert-base-multilingual-cased", "model.safetensors")
    with safe_open(model, "numpy") as weights:
        vectors = weights.get_tensor("bert.embeddings.word_embeddings.weight")
    vectors = np.random.default_rng(1).permutation(vectors)
    return Source("cosine", vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


SOURCES: dict[str, Callable[[], Source]] = {
    "fashion": fashion,
    "wordnet": wordnet,
    "million": million,
    "webster": webster,
    "tokens": tokens,
}


def true_neighbours(base: Vectors, queries: Vectors, k: int) -> NDArray[np.int64]:
    """Brute force in doubles. The cosine sets have unit length, so L2 ranks them too."""
    wide = base.astype(np.float64)
    half_norms = (wide * wide).sum(axis=1) / 2
    found = []
    for some in np.array_split(queries, -(-len(queries) // 100)):
        scores = half_norms - some.astype(np.float64) @ wide.T
        best = np.argpartition(scores, k, axis=1)[:, :k]
        order = np.take_along_axis(scores, best, axis=1).argsort(axis=1)
        found.append(np.take_along_axis(best, order, axis=1))
    return np.vstack(found)


def make(name: str) -> Path:
    """Returns the set's folder, making it first if it is missing."""
    folder = CACHE / name
    if (folder / "truth.npy").exists():
        return folder
    source = SOURCES[name]()
    base, queries = source.vectors[:-QUERIES], source.vectors[-QUERIES:]
    folder.mkdir(parents=True, exist_ok=True)
    embedding = pa.FixedSizeListArray.from_arrays(base.reshape(-1), base.shape[1])
    columns = {"id": np.arange(len(base)), "embedding": embedding}
    payload = {column: values[: len(base)] for column, values in source.payload.items()}
    pq.write_table(pa.table(columns | payload), folder / "base.parquet", row_group_size=20_000)
    (folder / "metric").write_text(source.metric)
    np.save(folder / "base.npy", base)
    np.save(folder / "queries.npy", queries)
    np.save(folder / "truth.npy", true_neighbours(base, queries, TRUE_NEIGHBOURS))
    return folder


@dataclass
class DataSet:
    folder: Path
    base: Vectors
    queries: Vectors
    truth: NDArray[np.int64]
    cosine: bool

    def recall(self, found: NDArray[np.int64]) -> float:
        """The share of true neighbours among k ids for each of the first queries."""
        truth = self.truth[: len(found), : found.shape[1]]
        return float((truth[:, :, None] == found[:, None, :]).any(axis=2).mean())


def bucket_of(ids: NDArray[np.int64]) -> NDArray[np.int64]:
    return ids * 7919 % 1000


def add_cases(data: DataSet) -> None:
    """Adds the truth under each filter, and queries unlike the data."""
    for buckets in BUCKETS:
        ids = np.flatnonzero(bucket_of(np.arange(len(data.base))) < buckets)
        truth = ids[true_neighbours(data.base[ids], data.queries[:500], 10)]
        np.save(data.folder / f"truth-{buckets}.npy", truth)
    # Each value comes from another query: the data's range, and none of its structure.
    np.save(
        data.folder / "unlike.npy", np.random.default_rng(1).permuted(data.queries[:200], axis=0)
    )


def load(name: str) -> DataSet:
    folder = make(name)
    base, queries, truth = (
        np.load(folder / f"{part}.npy") for part in ("base", "queries", "truth")
    )
    data = DataSet(folder, base, queries, truth, (folder / "metric").read_text() == "cosine")
    if not (folder / "unlike.npy").exists():
        add_cases(data)
    return data


if __name__ == "__main__":
    for wanted in sys.argv[1:] or SOURCES:
        print(load(wanted).folder)
