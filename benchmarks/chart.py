"""Draws each contender's memory and busy cores over time."""

from __future__ import annotations

from itertools import pairwise
from pathlib import Path

from matplotlib.figure import Figure

from .referee import Measurement

_POINTS_IN_ONE = 6


def draw(race: dict[str, Measurement], cores: int, limit_mb: int, path: Path) -> None:
    race = {name: one for name, one in race.items() if one.finished}
    figure = Figure(figsize=(11, 1.5 * len(race)), layout="constrained")
    rows = figure.subplots(len(race), 2, sharex=True)
    for (name, one), (memory, busy) in zip(race.items(), rows, strict=True):
        spans = [one.timeline[at : at + _POINTS_IN_ONE] for at in range(0, len(one.timeline), _POINTS_IN_ONE)]
        points = [(span[-1][0], max(mb for _, mb, _ in span), span[-1][2]) for span in spans]
        minutes = [seconds / 60 for seconds, _, _ in points[1:]]
        memory.fill_between(minutes, [mb for _, mb, _ in points[1:]], color="tab:blue", linewidth=0)
        memory.axhline(limit_mb, color="black", linewidth=0.8, linestyle="--")
        memory.plot([seconds / 60 for seconds, _ in one.killed], [limit_mb] * len(one.killed), "x", color="tab:red")
        memory.set(ylabel=name, ylim=(0, 1.1 * limit_mb))
        used = [(after[2] - before[2]) / (after[0] - before[0]) for before, after in pairwise(points)]
        busy.fill_between(minutes, used, color="tab:green", linewidth=0)
        busy.set(ylim=(0, 1.1 * cores), yticks=range(cores + 1))
    rows[0][0].set_title("Memory in MB, with the limit and each compiler that the meter killed")
    rows[0][1].set_title("Busy cores")
    for axes in rows[-1]:
        axes.set(xlabel="minutes", xlim=0)
    figure.savefig(path, dpi=90)
