"""Measures one table of docs/benchmarks.md. Nothing else may run meanwhile.

Usage: python bench/tables.py search|filters|wide|widths|encode|build SET...
JAVA_HOME is the JDK to measure. With JAVA_17_HOME, the search and widths tables have it too.
"""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from data import BUCKETS, DataSet, load
from peers import Faiss, Lance, Peer, all_peers, is_wanted, seconds
from plot import draw
from sweep import TARGETS, Setting, query_count, settings_of

Result = dict[str, Any]
RUN = Path(__file__).with_name("run")
PASSES = 7
ROUNDS = 3


def java(main: str, *arguments: object, home: str = "JAVA_HOME", flags: str = "") -> list[Result]:
    environment = os.environ | {"JAVA_HOME": os.environ.get(home, ""), "JAVA_OPTS": flags}
    command = [str(RUN), f"search.{main}", *map(str, arguments)]
    done = subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE, text=True)
    return [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]


def use_one_core() -> None:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def index_of(data: DataSet) -> Path:
    index = data.folder / "atlatl"
    if not (index / "_CURRENT").exists():
        java("AtlatlBuild", data.folder, index, "cells")
    return index


def per_second(peer: Peer, setting: Setting, mode: str, count: int, passes: int) -> float:
    search = (peer.data.queries[:count], setting.breadth, setting.depth)
    once = partial(peer.seconds_singly, *search)
    if mode == "batch":
        once = partial(seconds, partial(peer.batch, *search))
    times = [once()]
    times += [once() for _ in range(passes - 1 if times[0] < 0.3 else 0)]
    return count / min(times)


def finalists(data: DataSet) -> list[tuple[Peer, Setting, str]]:
    """Each system's fastest settings in a short trial, for each target and mode."""
    tried: dict[tuple[str, float, str], list[tuple[float, Peer, Setting]]] = {}
    for peer in all_peers(data):
        for setting in settings_of(peer):
            for mode in ("single", "batch"):
                speed = per_second(peer, setting, mode, 50 if isinstance(peer, Lance) else 300, 2)
                key = (peer.system, setting.target, mode)
                tried.setdefault(key, []).append((speed, peer, setting))
    return [
        (peer, setting, mode)
        for (system, _, mode), trials in tried.items()
        for _, peer, setting in sorted(trials, key=lambda t: -t[0])[: 3 if system == "FAISS" else 1]
    ]


def search(data: DataSet) -> None:
    index = index_of(data)
    use_one_core()
    chosen = finalists(data)
    lucene = java("LuceneSearch", data.folder, "recalls") if is_wanted("Lucene") else []
    results: list[Result] = [result | {"system": "Lucene"} for result in lucene]
    # Turns even out what other tenants of the machine do to its memory.
    for turn in range(ROUNDS):
        for system, home in (("Atlatl", "JAVA_HOME"), ("Atlatl, JDK 17", "JAVA_17_HOME")):
            if home in os.environ or system == "Atlatl":
                found = java("AtlatlSearch", data.folder, index, "recalls", home=home)
                results += [result | {"system": system} for result in found]
        for peer, setting, mode in chosen:
            if turn == 0 or not isinstance(peer, Lance):
                speed = per_second(peer, setting, mode, query_count(peer), PASSES)
                name = f"{peer.name}, breadth {setting.breadth}, depth {setting.depth}"
                result = {"system": peer.system, "setting": name, mode: speed}
                results.append(result | {"target": setting.target, "recall": setting.recall})
    best = {
        mode: {
            (result["system"], result["target"]): result
            for result in sorted((r for r in results if mode in r), key=lambda r: r[mode])
        }
        for mode in ("single", "batch")
    }
    (data.folder / "search.json").write_text(json.dumps(list(best["single"].values())))
    draw(data.folder)
    for mode, by_key in best.items():
        for target in TARGETS[1:]:
            rows = sorted(
                (r for r in by_key.values() if r["target"] == target), key=lambda r: -r[mode]
            )
            peer_speed = max(r[mode] for r in rows if not r["system"].startswith("Atlatl"))
            for r in rows:
                print(
                    f"{mode:6} {target} {r['system']:15} {r[mode]:7.0f}/s "
                    f"{r[mode] / peer_speed:5.2f}x recall {r['recall']:.4f}  {r['setting']}"
                )


def filters(data: DataSet) -> None:
    index = index_of(data)
    use_one_core()
    lance = Lance(data, "HNSW-SQ")
    ours = java("AtlatlSearch", data.folder, index, "filters")
    lucene = java("LuceneSearch", data.folder, "filters")
    for buckets, our, their in zip(BUCKETS, ours, lucene, strict=True):
        data.truth = np.load(data.folder / f"truth-{buckets}.npy")
        for breadth in (20, 30, 45, 70, 110, 180, 300):
            find = partial(lance.batch, data.queries[:100], breadth, 2, f"bucket < {buckets}")
            if (recall := data.recall(find())) >= 0.95:
                break
        speed = 100 / seconds(find)
        ratio = our["single"] / max(speed, their["single"])
        print(
            f"{buckets / 10}%: Atlatl {our['single']:.0f}/s ({our['recall']:.3f}), "
            f"Lucene {their['single']:.0f}/s ({their['recall']:.3f}), "
            f"Lance {speed:.0f}/s ({recall:.3f}): {ratio:.1f}x"
        )


def wide(data: DataSet) -> None:
    print(*java("AtlatlSearch", data.folder, index_of(data), "wide"), sep="\n")


def widths(data: DataSet) -> None:
    """Narrower vector units of an x64 processor. Without FMA, Atlatl takes its plain kernels."""
    index = index_of(data)
    avx2, narrow = "-XX:UseAVX=2", "-XX:UseAVX=2 -XX:MaxVectorSize=16"
    for home in ("JAVA_HOME", "JAVA_17_HOME") if "JAVA_17_HOME" in os.environ else ("JAVA_HOME",):
        for flags in ("", avx2, narrow, f"{avx2} -XX:-UseFMA"):
            (result,) = java("AtlatlSearch", data.folder, index, "usual", home=home, flags=flags)
            print(f"{home:12} {flags:33} {result['single']:7.0f}/s  {result['setting']}")


def timed_build(data: DataSet, kind: str) -> float:
    scratch = data.folder / "scratch"
    shutil.rmtree(scratch, ignore_errors=True)
    (result,) = java("AtlatlBuild", data.folder, scratch, kind)
    shutil.rmtree(scratch)
    print(kind, result)
    return float(result["seconds"])


def encode(data: DataSet) -> None:
    """Against the FAISS index that was fastest in the search table."""
    results = json.loads((data.folder / "search.json").read_text())
    fastest = next(r for r in results if r["system"] == "FAISS" and r["target"] == 0.95)
    peer = Faiss(data, fastest["setting"].split(", ")[0])
    use_one_core()
    turns = [(seconds(peer.train), timed_build(data, "encode")) for _ in range(ROUNDS)]
    theirs, ours = map(min, zip(*turns, strict=True))
    print(f"FAISS {peer.name}: {theirs:.1f} s, Atlatl {ours:.1f} s, {theirs / ours:.2f}x")


def build(data: DataSet) -> None:
    print(f"{timed_build(data, 'lance') / timed_build(data, 'cells'):.1f}x")


TABLES: dict[str, Callable[[DataSet], None]] = {
    table.__name__: table for table in (search, filters, wide, widths, encode, build)
}

if __name__ == "__main__":
    cores = os.sched_getaffinity(0)
    for data_set in sys.argv[2:]:
        print(data_set)
        TABLES[sys.argv[1]](load(data_set))
        os.sched_setaffinity(0, cores)
