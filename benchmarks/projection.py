"""Projects building together to more Nanos than are here, by simulating each one's governor."""

from __future__ import annotations

from collections import deque
from statistics import median

from plugins.module_utils.governor.profile import Profile

from .simulate import COPIES, NANO, SEEDS
from .simulator import STEP_S, Build, governed, shuffled_copies, take_step
from .tables import table
from .traces import GCC

# A guess at what no helper can take over: tools, generated code, links and packaging.
_UNSHARED = 0.1
# The builder's CPU time for a compile that it sends. It is about what preprocessing one of these kernels takes.
_PREPROCESSING_S = 0.6


def _with_shares_s(boards: int, seed: int) -> float:
    units = shuffled_copies(COPIES[GCC], seed)
    return max(governed(NANO, units[seat::boards], Profile()) or float("inf") for seat in range(boards))


def _with_distcc_s(boards: int, seed: int) -> float:
    """Each board takes from one queue: as many as it runs and one more, or one for each core if none has to wait."""
    queue = deque(shuffled_copies(COPIES[GCC], seed))
    team, sent = [(Build(NANO, queue), Profile()) for _ in range(boards)], 0.0
    builder = team[0][0]
    while queue or any(build.compiles or build.waiting for build, _ in team):
        for build, profile in team:
            running, before = sum(one.admitted for one in build.compiles), len(queue)
            build.launch(1 + (max(1, running) if build.waiting else NANO.cores))
            sent += (before - len(queue)) * (build is not builder)
            # The builder's own compiles stand still while it preprocesses.
            if build is builder and sent * _PREPROCESSING_S >= NANO.cores * STEP_S:
                sent -= NANO.cores * STEP_S / _PREPROCESSING_S
                build.time += STEP_S
            else:
                take_step(build, profile)
    return builder.time


def main() -> None:
    alone, rows = [_with_shares_s(1, seed) for seed in range(SEEDS)], []
    for boards in (2, 5, 10):
        rows.append([str(boards)])
        for way in (_with_distcc_s, _with_shares_s):
            compiles = median(alone[seed] / way(boards, seed) for seed in range(SEEDS))
            rows[-1] += [f"{compiles:.1f}x", f"{1 / (_UNSHARED + (1 - _UNSHARED) / compiles):.1f}x"]
    whole = f"With {_UNSHARED:.0%} unshared"
    print(table(["Boards", "distcc: the compiles", whole, "Shares: the compiles", whole], rows))


if __name__ == "__main__":
    main()
