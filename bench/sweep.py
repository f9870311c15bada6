"""Finds, for each index of each peer, the least settings that reach each recall.

It measures no time, and keeps its result beside the index. Usage: python bench/sweep.py wordnet
"""

import json
import sys
from bisect import bisect_left
from dataclasses import asdict, dataclass
from functools import cache

from data import load
from peers import Lance, Peer, all_peers

TARGETS = (0.9, 0.95, 0.99)


@dataclass
class Setting:
    target: float
    recall: float
    breadth: int
    depth: int


def query_count(peer: Peer) -> int:
    return 500 if isinstance(peer, Lance) else len(peer.data.queries)


def sweep(peer: Peer) -> list[Setting]:
    @cache
    def recall(breadth: int, depth: int) -> float:
        return peer.data.recall(peer.batch(peer.data.queries[: query_count(peer)], breadth, depth))

    steps = sorted({min(peer.max_breadth, round(1.06**step)) for step in range(140)})
    found = []
    for target in TARGETS:
        # The deepest rerank needs the least breadth. Shallower ones may take up to twice that.
        low, least = 0, 0
        for depth in reversed(peer.depths):
            high = low
            while recall(steps[high], depth) < target and high < len(steps) - 1:
                if least and steps[high] > 2 * least:
                    break
                low, high = high + 1, min(len(steps) - 1, high + 6)
            if recall(steps[high], depth) < target:
                break
            low = bisect_left(steps, True, low, high, key=lambda b: recall(b, depth) >= target)
            least = least or steps[low]
            found.append(Setting(target, recall(steps[low], depth), steps[low], depth))
    return found


def settings_of(peer: Peer) -> list[Setting]:
    path = peer.data.folder / "peers" / f"{peer.system}-{peer.name}.json"
    if not path.exists():
        path.write_text(json.dumps([asdict(setting) for setting in sweep(peer)]))
    return [Setting(**setting) for setting in json.loads(path.read_text())]


if __name__ == "__main__":
    for name in sys.argv[1:]:
        for each in all_peers(load(name)):
            print(name, each.system, each.name, len(settings_of(each)), "settings", flush=True)
