"""What the governor itself costs: in time when memory is ample, and in CPU, memory and files over a very long build."""

from __future__ import annotations

import time
from collections import deque
from dataclasses import replace
from functools import partial
from pathlib import Path

from plugins.module_utils.governor.profile import Profile
from plugins.module_utils.governor.state_dir import StateDir

from . import kernels, simulator
from .contenders import Course
from .race import CORES, Race
from .referee import Measurement
from .simulate import NANO

_AMPLE = Course(partial(kernels.write_workspace, kernels=kernels.quickest(20)), limit_mb=None)
_SHORT_COMPILES = 2000
_SHORT = Course(partial(kernels.write_short_compiles, count=_SHORT_COMPILES), limit_mb=None, is_metered=False)
_ACTIONS = 20000
# As long as TensorFlow's own.
_UNIT_FOLDER = "bazel-out/aarch64-opt/bin/tensorflow/core/kernels/_objs/some_kernel_library/"
_CHATTY_RULE = """genrule(name = "a%d" % n, outs = ["a%d.out" % n], cmd = "printf '%2000s\\\\n' warning; : > $@")"""


def rows(race: Race, governed: dict[str, Measurement]) -> list[list[str]]:
    plain = race.measure("ample-plain", _AMPLE, "fixed", jobs=CORES)
    ample = race.measure("ample-governed", _AMPLE, "governed")
    corrected = (ample.seconds / ample.compile_s) / (plain.seconds / plain.compile_s)
    bare = race.measure("short-plain", _SHORT, "fixed", jobs=CORES)
    short = race.measure("short-governed", _SHORT, "governed")
    found = [
        [
            "20 kernels, ample memory",
            f"{ample.seconds:.1f} s against {plain.seconds:.1f} s without it: "
            f"{ample.seconds / plain.seconds - 1:+.1%}, or {corrected - 1:+.1%} per CPU second of the compilers",
        ],
        [
            f"{_SHORT_COMPILES:,} very short compiles",
            f"{short.seconds:.1f} s against {bare.seconds:.1f} s: "
            f"{1000 * (short.seconds - bare.seconds) / _SHORT_COMPILES:+.1f} ms a compile",
        ],
    ]
    return found + [[f"the {name} run", _usage(one.governor)] for name, one in governed.items()]


def long_rows(race: Race) -> list[list[str]]:
    simulated = race.keep("long-simulated", _simulate_long_build)
    long = race.measure("long", Course(_write_many_actions, None), "governed", profile=simulated["profile"])
    state, half = StateDir(str(race.folder / "long/state")), len(long.governor) // 2
    logs_mb = sum(path.stat().st_size for path in Path(state.path).glob("build.log*")) / 2**20
    return [
        [f"{_ACTIONS:,} simulated compiles", simulated["summary"]],
        [
            f"{_ACTIONS:,} real actions that print 2 KB each, with that run's profile loaded",
            f"first half {_usage(long.governor[:half])}; second half {_usage(long.governor[half:])}; "
            f"logs {logs_mb:.0f} MB, journal {Path(state.journal).stat().st_size} bytes",
        ],
    ]


def _usage(points: list[tuple[float, float, float]]) -> str:
    seconds, _, cpu_s = zip(*points, strict=True)
    share = (max(cpu_s) - cpu_s[0]) / (seconds[-1] - seconds[0])
    return f"{share:.1%} of a core, at most {max(mb for _, mb, _ in points):.0f} MB"


def _write_many_actions(folder: Path) -> None:
    folder.mkdir(parents=True)
    (folder / "WORKSPACE").touch()
    (folder / "BUILD").write_text(f"[{_CHATTY_RULE} for n in range({_ACTIONS})]\n")


class _TimedBuild(simulator.Build):
    clock: list[float]

    def advance(self, running: list[simulator.Compile]) -> None:
        self.clock.append(time.process_time())
        super().advance(running)


def _simulate_long_build() -> dict[str, str]:
    units = simulator.shuffled_copies(copies=211, seed=0)[:_ACTIONS]
    build = _TimedBuild(NANO, deque(replace(one, name=_UNIT_FOLDER + one.name) for one in units))
    build.clock, profile = [], Profile()
    simulator.govern(build, profile)
    tenth = len(build.clock) // 10
    first, last = ((build.clock[at + tenth - 1] - build.clock[at]) / tenth * 1e6 for at in (0, 9 * tenth))
    summary = (
        f"{build.time / 3600:.0f} hours; a decision takes {first:.0f} µs in the first tenth "
        f"and {last:.0f} µs in the last; profile {len(profile.dumps()) / 2**20:.1f} MB"
    )
    return {"summary": summary, "profile": profile.dumps()}
