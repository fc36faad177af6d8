"""The slow loop's decisions: the limits of each pass, and when a new pass is worth it. Pure."""

from __future__ import absolute_import, division, print_function

__metaclass__ = type

from collections import namedtuple
from itertools import islice

from ...governor.forecast import expected_peak_mb
from ...governor.policy import takes_a_core

MYPY = False
if MYPY:
    from typing import List, Optional  # noqa: F401

    from ...governor.model import Action, Decision, Sample  # noqa: F401
    from ...governor.profile import Profile  # noqa: F401

# What one pass tells Bazel.
Limits = namedtuple("Limits", "jobs ram_mb heap_mb")

# What Bazel books for any compile.
_BOOKING_MB = 250
SMALLEST_HEAP_MB = 128
_LARGEST_FIRST_HEAP_MB = 4096
_LEAST_RESTART_COST_S = 10
_FIRST_CALM_ACTIONS = 50
_ENOUGH_FOR_A_MEAN = 64
EVICTED_COULD_RUN = "evicted actions could use the idle cores"


def first_heap_mb(budget_mb):
    # type: (float) -> int
    return int(min(max(budget_mb / 4, SMALLEST_HEAP_MB), _LARGEST_FIRST_HEAP_MB))


def largest_heap_mb(budget_mb, word_bits):
    # type: (float, int) -> int
    """A JVM takes about a third more than its heap, and a 32-bit one cannot map much over 2 GB in one piece."""
    return int(min(0.7 * budget_mb, 2048 if word_bits == 32 else budget_mb))


def most_jobs(cores):
    # type: (int) -> int
    """Without the launcher, a held action has memory. A few spare slots still give the fast loop a choice."""
    return 2 * cores


def wanted_limits(sample, profile, heap_mb, ceiling, redoing):
    # type: (Sample, Profile, int, int, bool) -> Limits
    """A pass that is `redoing` evicted units has only as many jobs as those fit in, until they are done."""
    room_mb = max(int(sample.room_mb), _BOOKING_MB)
    jobs = min(most_jobs(sample.cores), room_mb // _BOOKING_MB)
    if redoing and profile.owed:
        some_owed = islice(profile.owed, _ENOUGH_FOR_A_MEAN)
        needs = [expected_peak_mb(profile.curves.get(unit), profile) for unit in some_owed]
        jobs = min(jobs, sample.cores, int(room_mb * len(needs) / sum(needs)))
    return Limits(jobs=max(1, min(jobs, ceiling)), ram_mb=room_mb, heap_mb=heap_mb)


def launched_limits(jobs, heap_mb):
    # type: (int, int) -> Limits
    """An action that waits in its launcher has no memory yet, so Bazel is told of enough to start them all."""
    return Limits(jobs=jobs, ram_mb=jobs * _BOOKING_MB, heap_mb=heap_mb)


class JobCeiling:
    """Halved when something other than the governor kills a compiler, and lifted after a calm spell."""

    def __init__(self, most):
        # type: (int) -> None
        self._most = self._lowered = most
        self._calm_actions = _FIRST_CALM_ACTIONS
        self._lifted_at = 0

    def jobs(self, profile):
        # type: (Profile) -> int
        return self._most if profile.finished >= self._lifted_at else self._lowered

    def lower(self, jobs, cores, profile):
        # type: (int, int, Profile) -> None
        """Each time for longer, since the cause may be one that the governor cannot see."""
        self._lowered = max(1, min(jobs // 2, cores))
        self._lifted_at = profile.finished + self._calm_actions
        self._calm_actions *= 4


class RestartRule:
    """Restart once the core time lost under the current limits exceeds what the restart would lose."""

    def __init__(self, limits, started_at, earlier_restarts):
        # type: (Limits, float, int) -> None
        self._limits = limits
        self._started_at = self._time = started_at
        # Doubling makes sure that restarts cannot go on for ever.
        self._reluctance = 2**earlier_restarts
        self._analysis_s = None  # type: Optional[float]
        self._lost_s = 0.0
        self._smallest_evicted = []  # type: List[str]
        self._evictions_seen = 0

    def reason(self, sample, decision, profile, wanted, evicted):
        # type: (Sample, Decision, Profile, Limits, List[Action]) -> Optional[str]
        """Call with every sample, and with the actions evicted in this pass."""
        elapsed_s, self._time = sample.time - self._time, sample.time
        if self._analysis_s is None:
            if not sample.actions:
                return None
            self._analysis_s = sample.time - self._started_at

        busy = [action for action in sample.actions if action.id in decision.run and takes_a_core(action)]
        idle_cores = max(0, sample.cores - len(busy) - len(decision.start))
        reason = self._misfit(sample, wanted, self._least_need_mb(profile, evicted))
        self._lost_s = self._lost_s + idle_cores * elapsed_s if reason else 0.0
        cost_s = sample.cores * max(self._analysis_s, _LEAST_RESTART_COST_S) * self._reluctance
        return reason if self._lost_s > cost_s + sum(action.cpu_s for action in sample.actions) else None

    def _least_need_mb(self, profile, evicted):
        # type: (Profile, List[Action]) -> float
        """Remembers the smallest, so that a decision costs no more after a thousand evictions than after one."""
        units = self._smallest_evicted + [action.unit for action in evicted[self._evictions_seen :]]
        needs = sorted((expected_peak_mb(profile.curves.get(unit), profile), unit) for unit in units)
        self._smallest_evicted, self._evictions_seen = [unit for dummy, unit in needs[:1]], len(evicted)
        return needs[0][0] if needs else float("inf")

    def _misfit(self, sample, wanted, least_need_mb):
        # type: (Sample, Limits, float) -> Optional[str]
        slots_full = len(sample.actions) + len(sample.waiting) >= self._limits.jobs
        if slots_full and wanted.jobs > self._limits.jobs:
            return "memory allows more jobs again"
        if slots_full and wanted.jobs < self._limits.jobs and 2 * wanted.ram_mb <= self._limits.ram_mb:
            return "less memory is free"
        free_mb = sample.room_mb - sum(action.mb for action in sample.actions)
        if not slots_full and least_need_mb <= free_mb:
            return EVICTED_COULD_RUN
        return None
