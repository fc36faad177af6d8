"""Races the governor against fixed settings on real TensorFlow kernels. Run it on an idle machine."""

from __future__ import annotations

import argparse
from pathlib import Path

from . import chart, cost, results, simulate
from .contenders import Bazel, Ninja
from .race import CORES, FULL, SHORT, Race
from .tables import table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--short", action="store_true", help="14 kernels and only the race, for tuning")
    parser.add_argument("--folder", type=Path, default=".bench", help="keeps each measurement; delete one to repeat it")
    arguments = parser.parse_args()
    course = SHORT if arguments.short else FULL
    assert course.limit_mb
    for tool in (Ninja, Bazel):
        race = Race(arguments.folder / ("short" if arguments.short else "full") / tool.__name__.lower(), tool)
        ungoverned, governed = race.ungoverned(course), race.governed(course)
        print(f"\n{tool.__name__}, {CORES} cores, {course.limit_mb} MB for the whole build\n")
        print(results.race_table(ungoverned | governed, CORES, course.limit_mb))
        chart.draw(ungoverned | governed, CORES, course.limit_mb, race.folder / "race.png")
        print(f"Memory and busy cores over time: {race.folder / 'race.png'}\n")
        if not arguments.short:
            costs = cost.rows(race, governed) + (cost.long_rows(race) if tool is Bazel else [])
            print(table([f"The governor's own cost under {tool.__name__}", "Result"], costs))
    if not arguments.short:
        print(simulate.boards_table())


if __name__ == "__main__":
    main()
