"""Draws recall against queries a second, from a data set's last search table."""

import json
from pathlib import Path


def draw(folder: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import NullFormatter

    results = json.loads((folder / "search.json").read_text())
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    for system in sorted({result["system"] for result in results}):
        points = sorted((r["recall"], r["single"]) for r in results if r["system"] == system)
        width = 2.5 if system == "Atlatl" else 1.2
        axes.plot(*zip(*points, strict=True), marker="o", linewidth=width, label=system)
    axes.set(title=folder.name, xlabel="Recall at 10", ylabel="Queries a second, one core")
    axes.set_yscale("log")
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.grid(alpha=0.3, which="both")
    figure.legend(loc="outside right upper", fontsize="small")
    figure.savefig(folder / "search.png", dpi=110)
