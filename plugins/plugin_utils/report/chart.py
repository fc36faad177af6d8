"""A build's timeline as shapes in a chart. Pure."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from ...module_utils.governor.timeline import Point
from ...module_utils.sizes import format_size
from .progress import duration

WIDTH, HEIGHT = 900, 110


def chart_of(job: dict[str, Any]) -> dict[str, Any] | None:
    points = [Point(*values) for values in job.get("timeline", [])]
    if len(points) < 2:
        return None
    end_s = max(job["elapsed_s"], 1)
    top_mb = 256 * math.ceil(max(point.memory_mb + point.swap_mb + 1 for point in points) / 256)
    top_jobs = max(1, *(point.running + point.held for point in points))

    def x(seconds: float) -> float:
        return round(WIDTH * seconds / end_s, 1)

    def area(value: Callable[[Point], float], top: float) -> str:
        starts = [0, *(point.elapsed_s for point in points)]
        steps = [
            f"{x(seconds)},{HEIGHT * (1 - value(point) / top):.1f}"
            for start, point in zip(starts, points, strict=False)
            for seconds in (start, point.elapsed_s)
        ]
        return " ".join([f"0,{HEIGHT}", *steps, f"{x(points[-1].elapsed_s)},{HEIGHT}"])

    return {
        "top_memory": format_size(top_mb),
        "top_jobs": top_jobs,
        "swap": area(lambda point: point.memory_mb + point.swap_mb, top_mb),
        "memory": area(lambda point: point.memory_mb, top_mb),
        "held": area(lambda point: point.running + point.held, top_jobs),
        "running": area(lambda point: point.running, top_jobs),
        "ticks": [(x(end_s * at / 4), duration(end_s * at // 4)) for at in range(5)],
        "passes": [{**one, "x": x(one["elapsed_s"])} for one in job["passes"]],
        "evictions": [{**one, "x": x(one["elapsed_s"])} for one in job["evictions"]],
    }
