"""Projects building together to more Nanos than are here, by simulating each one's share."""

from __future__ import annotations

from statistics import median

from plugins.module_utils.governor.profile import Profile

from .simulate import COPIES, NANO, SEEDS
from .simulator import governed, shuffled_copies
from .tables import table
from .traces import GCC

# A guess at what no helper can take over: tools, generated code, links and packaging.
_UNSHARED = 0.1


def _slowest_share_s(boards: int, seed: int) -> float:
    units = shuffled_copies(COPIES[GCC], seed)
    return max(governed(NANO, units[seat::boards], Profile()) or float("inf") for seat in range(boards))


def main() -> None:
    alone, rows = [_slowest_share_s(1, seed) for seed in range(SEEDS)], []
    for boards in (2, 5, 10):
        compiles = median(alone[seed] / _slowest_share_s(boards, seed) for seed in range(SEEDS))
        rows.append([str(boards), f"{compiles:.1f}x", f"{1 / (_UNSHARED + (1 - _UNSHARED) / compiles):.1f}x"])
    print(table(["Boards", "The compiles", f"A build with {_UNSHARED:.0%} that cannot be shared"], rows))


if __name__ == "__main__":
    main()
