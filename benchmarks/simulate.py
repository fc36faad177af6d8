"""Prints each contender's speed-up over the best fixed setting that finishes, for each simulated board."""

from __future__ import annotations

import argparse
from statistics import median

from plugins.module_utils.governor.profile import Profile, loads

from .simulator import Board, careful, fixed, governed, traced_units

BOARDS = {
    "2 cores, 3,600 MB": Board(2, 3600),
    "4 cores, 3,600 MB": Board(4, 3600),
    "6 cores, 6,000 MB": Board(6, 6000),
    "12 cores, 28,000 MB": Board(12, 28000),
}
COPIES = 4


def speed_ups(board: Board, seed: int) -> list[float]:
    """Of the careful script, the cold governor and the warm one, after the best fixed number of jobs."""
    units, profile = traced_units(COPIES, seed), Profile()
    times = {jobs: fixed(board, units, jobs) for jobs in range(1, board.cores + 1)}
    best_s, best_jobs = min((seconds, jobs) for jobs, seconds in times.items() if seconds)
    cold_s = governed(board, units, profile)
    contenders = [careful(board, units), cold_s, governed(board, units, loads(profile.dumps()))]
    return [best_jobs, *(best_s / seconds if seconds else 0 for seconds in contenders)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5, help="the number of shuffles to take the median of")
    seeds = range(parser.parse_args().seeds)
    print("| Board | Best fixed jobs | Careful script | Cold | Warm |\n|---|---|---|---|---|")
    for name, board in BOARDS.items():
        jobs, *ratios = (median(column) for column in zip(*(speed_ups(board, seed) for seed in seeds), strict=True))
        print(f"| {name} | {jobs:g} | {' | '.join(f'{ratio:.2f}x' for ratio in ratios)} |", flush=True)


if __name__ == "__main__":
    main()
