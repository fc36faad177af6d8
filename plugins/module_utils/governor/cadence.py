"""How often to sample: soon enough to keep the limit, and seldom enough to leave a slow board its cores."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

import mmap
import resource
import time

from ..sizes import MB
from .policy import HEADROOM

MYPY = False
if MYPY:
    from .model import Decision, Sample  # noqa: F401

_SHARE_OF_A_CORE = 0.02
_FASTEST_GROWTH_MB_PER_S = 2000
_PROBE_MB = 4


class Cadence:
    def __init__(self):
        # type: () -> None
        self._growth_mb_per_s = min(
            2 * _PROBE_MB / min(_seconds_to_allocate() for dummy in range(3)), _FASTEST_GROWTH_MB_PER_S
        )
        self._cpu_s, self._cost_s = _own_cpu_s(), 0.0

    def pause_s(self, sample, decision):
        # type: (Sample, Decision) -> float
        before_s, self._cpu_s = self._cpu_s, _own_cpu_s()
        self._cost_s += (self._cpu_s - before_s - self._cost_s) / 20
        return seconds_until_next_sample(sample, decision, self._growth_mb_per_s, self._cost_s)


def seconds_until_next_sample(sample, decision, growth_mb_per_s, cost_s):
    # type: (Sample, Decision, float, float) -> float
    """Before the fastest allocators can use up the headroom, whatever that costs."""
    growing = max(1, len(decision.run)) if decision.hold_server else sample.cores
    leeway_mb = max(0, sample.slack_mb) + HEADROOM * sample.resident_mb
    # Launchers say by themselves when a core is free.
    is_told = sample.waiting and all(action.can_redo for action in sample.actions)
    affordable_s = min(max(cost_s / _SHARE_OF_A_CORE, 0.25 if is_told else 0.1), 2)
    return min(max(leeway_mb / (growing * growth_mb_per_s), 0.005), affordable_s)


def _seconds_to_allocate():
    # type: () -> float
    """No program grows faster than the kernel hands out pages."""
    memory, started_at = mmap.mmap(-1, _PROBE_MB * MB, flags=mmap.MAP_PRIVATE), time.time()
    memory[:: mmap.PAGESIZE] = b"x" * (_PROBE_MB * MB // mmap.PAGESIZE)
    seconds = time.time() - started_at
    memory.close()
    return max(seconds, 1e-6)


def _own_cpu_s():
    # type: () -> float
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_utime + usage.ru_stime
