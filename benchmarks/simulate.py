"""Prints each contender's speed-up over the best fixed setting that finishes, for each simulated board."""

from __future__ import annotations

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import median

from plugins.module_utils.governor.profile import Profile, loads

from .simulator import Board, careful, fixed, governed, shuffled_copies
from .tables import table
from .traces import GCC, NVCC

NANO = Board(4, 3600)
BOARDS = {
    "2 cores, 3,600 MB": (Board(2, 3600), GCC),
    "4 cores, 3,600 MB (Nano, TX1)": (NANO, GCC),
    "4 cores, 1,400 MB and 4 GB of USB swap (a 2 GB board)": (Board(4, 1400, swap_mb=4096), GCC),
    "6 cores, 6,000 MB": (Board(6, 6000), GCC),
    "12 cores, 28,000 MB (a 32 GB board)": (Board(12, 28000), GCC),
    "nvcc: 4 cores, 1,000 MB": (Board(4, 1000), NVCC),
}
COPIES = {GCC: 4, NVCC: 10}
SEEDS = 5


def speed_ups(board: Board, traces: str, seed: int) -> list[float]:
    """Of the careful script, the cold governor and the warm one, after the best fixed number of jobs."""
    units, profile = shuffled_copies(COPIES[traces], seed, traces), Profile()
    times = {jobs: fixed(board, units, jobs) for jobs in range(1, board.cores + 1)}
    best_s, best_jobs = min((seconds, jobs) for jobs, seconds in times.items() if seconds)
    cold_s = governed(board, units, profile)
    contenders = [careful(board, units), cold_s, governed(board, units, loads(profile.dumps()))]
    return [best_jobs, *(best_s / seconds if seconds else 0 for seconds in contenders)]


def boards_table(seeds: int = SEEDS) -> str:
    rows = []
    with ProcessPoolExecutor() as pool:
        for name, board in BOARDS.items():
            jobs, *ratios = map(median, zip(*pool.map(partial(speed_ups, *board), range(seeds)), strict=True))
            rows.append([name, f"{jobs:g}", *(f"{ratio:.2f}x" for ratio in ratios)])
    return table(["Cores, memory for the compilers", "Best fixed jobs", "Careful script", "Cold", "Warm"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=SEEDS, help="the number of shuffles to take the median of")
    print(boards_table(parser.parse_args().seeds))


if __name__ == "__main__":
    main()
