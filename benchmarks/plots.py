"""Draws a result for the docs."""

from collections.abc import Collection
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure


def bars(path: Path, values: dict[str, float], unit: str, marked: Collection[str]) -> None:
    # Text stays text, which keeps the file small, and ids stay the same from run to run.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "memorist", "font.family": "sans-serif"}):
        figure = Figure(figsize=(7.5, 0.9 + 0.32 * len(values)), layout="constrained")
        axes = figure.subplots()
        colours = ["#0f766e" if name in marked else "#94a3b8" for name in values]
        axes.bar_label(axes.barh(list(values), list(values.values()), color=colours), fmt="%.1f", padding=3)
        axes.invert_yaxis()
        axes.set_xlabel(unit)
        axes.margins(x=0.1)
        axes.spines[["top", "right"]].set_visible(False)
        figure.savefig(path, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
