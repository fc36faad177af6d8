"""The race's table, with what the simulator predicts for the same compiles."""

from __future__ import annotations

from dataclasses import replace

from plugins.module_utils.governor.policy import usable_mb
from plugins.module_utils.governor.profile import Profile, loads

from . import simulator
from .referee import Measurement
from .tables import table


def race_table(race: dict[str, Measurement], cores: int, limit_mb: int) -> str:
    best = min(
        (name for name in race if name.startswith("fixed") and race[name].finished), key=lambda name: race[name].seconds
    )
    predicted = _predictions(race, cores, limit_mb)
    rows = []
    for name, one in race.items():
        speed_up, simulated = race[best].seconds / one.seconds, predicted[name]
        rows.append(
            [
                name,
                f"{one.seconds:.0f} s" if one.finished else f"dies at {one.seconds:.0f} s",
                f"{speed_up:.2f}x" if one.finished else "",
                f"{speed_up * one.compile_s / race[best].compile_s:.2f}x" if one.finished else "",
                f"{(predicted[best] or 0) / simulated:.2f}x" if simulated else "dies",
                f"{one.timeline[-1][2] / one.seconds:.2f}",
                str(one.passes),
                str(len(one.killed)),
            ]
        )
    headings = [
        "Time",
        "Speed-up",
        "At equal compiler speed",
        "Simulated",
        "Busy cores",
        "Passes",
        "Killed by the meter",
    ]
    return table(["Contender", *headings], rows)


def _predictions(race: dict[str, Measurement], cores: int, limit_mb: int) -> dict[str, float | None]:
    """Each contender's seconds, from the compiles as one job measured them, in the order in which it met them."""
    alone = race["fixed-1"]
    known = {unit.name: unit for unit in alone.units}
    # The meter may also catch one of Bazel's probes of the compiler, whose path differs in each run.
    units = {name: [known[source] for source in one.compiles if source in known] for name, one in race.items()}
    # Between two compiles, one job has only the build tool's own memory.
    tool_mb = min(memory_mb for _, memory_mb, _ in alone.timeline[len(alone.timeline) // 2 :])
    board, profile = simulator.Board(cores, int(limit_mb - tool_mb)), Profile()
    predicted = {f"fixed-{jobs}": simulator.fixed(board, units[f"fixed-{jobs}"], jobs) for jobs in range(1, cores + 1)}
    predicted["careful"] = simulator.careful(board, units["careful"])
    for name in [name for name in race if name.startswith("gate-")]:
        predicted[name] = simulator.gated(board, units["fixed-1"], int(name.removeprefix("gate-")))
    board = replace(board, memory_mb=int(board.memory_mb - limit_mb + usable_mb(limit_mb)))
    predicted["cold"] = simulator.governed(board, units["cold"], profile)
    predicted["warm"] = simulator.governed(board, units["warm"], loads(profile.dumps()))
    return predicted
