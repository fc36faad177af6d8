"""Runs the contenders, and keeps each finished measurement so that a long run can be continued."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from plugins.module_utils.files import write_atomically

from . import kernels, simulator
from .contenders import Attempt, Bazel, Course, Ninja
from .referee import Measurement
from .traces import Unit

CORES = len(os.sched_getaffinity(0))
# Any two of a set's big kernels overflow its limit together.
FULL = Course(partial(kernels.write_workspace, kernels=kernels.full_set()), limit_mb=3400)
SHORT = Course(partial(kernels.write_workspace, kernels=kernels.short_set()), limit_mb=2000)
_GATE_STEP_MB = 100


class Race:
    def __init__(self, folder: Path, tool: type[Attempt] = Bazel) -> None:
        self.folder, self.tool = folder.resolve(), tool
        self.folder.mkdir(parents=True, exist_ok=True)

    def keep(self, name: str, find_out: Callable[[], Any]) -> Any:
        kept = self.folder / f"{name}.json"
        if not kept.exists():
            print(f"Measuring {name} under {self.tool.__name__}", flush=True)
            write_atomically(str(kept), json.dumps(find_out()))
        return json.loads(kept.read_text())

    def measure(self, name: str, course: Course, contend: str, **options: Any) -> Measurement:
        def find_out() -> dict[str, Any]:
            return asdict(getattr(self.tool(self.folder / name, course), contend)(**options))

        return Measurement(**self.keep(name, find_out))

    def ungoverned(self, course: Course) -> dict[str, Measurement]:
        found = {
            f"fixed-{jobs}": self.measure(f"fixed-{jobs}", course, "fixed", jobs=jobs) for jobs in range(1, CORES + 1)
        }
        found["careful"] = self.measure("careful", course, "careful", cores=CORES)
        return found | (self.gated(course, found["careful"].units) if self.tool is Ninja else {})

    def gated(self, course: Course, units: list[Unit]) -> dict[str, Measurement]:
        """The settings are tried in the order of their simulated times, until one finishes."""
        assert course.limit_mb
        board = simulator.Board(CORES, course.limit_mb)
        times = {mb: simulator.gated(board, units, mb) for mb in range(0, course.limit_mb, _GATE_STEP_MB)}
        found = {}
        for _, free_mb in sorted((seconds, mb) for mb, seconds in times.items() if seconds):
            name = f"gate-{free_mb}"
            found[name] = self.measure(name, course, "gated", cores=CORES, free_mb=free_mb)
            if found[name].finished:
                break
        return found

    def governed(self, course: Course) -> dict[str, Measurement]:
        cold = self.measure("cold", course, "governed")
        learnt = (self.folder / "cold/state/profile.json").read_text()
        return {"cold": cold, "warm": self.measure("warm", course, "governed", profile=learnt)}
