"""Measured compiles: each one's memory over its CPU time."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

# What a compiler has when it is first seen.
START_MB = 30
GCC, NVCC = "compile-traces.json", "nvcc-traces.json"


@dataclass(frozen=True)
class Unit:
    name: str
    cpu_s: float
    # The highest memory in each equal slice of the CPU time.
    rss_mb: tuple[int, ...]

    def memory_at(self, cpu_s: float) -> float:
        position = min(cpu_s / self.cpu_s, 1) * len(self.rss_mb)
        index = min(int(position), len(self.rss_mb) - 1)
        before = self.rss_mb[index - 1] if index else START_MB
        return before + (self.rss_mb[index] - before) * (position - index)


def traced_units(file: str = GCC) -> list[Unit]:
    traces = json.loads(Path(__file__).with_name(file).read_text())["units"]
    return [Unit(trace["file"], trace["cpu_seconds"], tuple(trace["rss_mb"])) for trace in traces]
