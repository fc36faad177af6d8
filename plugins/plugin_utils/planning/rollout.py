"""The order of an install: in each group one canary, then batches, until a host fails. Pure."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping

# A canary may turn out to be unreachable, and the next host then has to be one.
_SPARE_WAVES = 2


def most_waves(hosts: int, batch_size: Callable[[int], int]) -> int:
    return min(hosts, 1 + math.ceil((hosts - 1) / batch_size(hosts)) + _SPARE_WAVES)


def next_wave(waiting: list[str], passed: Mapping[str, bool], size: int, is_last: bool) -> tuple[list[str], str]:
    """Who installs now; or nobody, and why. `passed` has the group's hosts that have tried."""
    if failed := [host for host in passed if not passed[host]]:
        return [], f"The rollout was halted, because the install failed on {', '.join(failed)}."
    if passed:
        return waiting if is_last else waiting[:size], ""
    if is_last and len(waiting) > 1:
        return [], "The rollout was halted, because one canary after another was lost."
    return waiting[:1], ""
