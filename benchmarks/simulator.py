"""Replays measured compiles through the governor's own policy, on boards that are described instead of present."""

from __future__ import annotations

import random
from collections import deque
from dataclasses import dataclass, field, replace

from plugins.module_utils.engines.bazel import pacing
from plugins.module_utils.governor import policy
from plugins.module_utils.governor.model import Action, Sample
from plugins.module_utils.governor.profile import Profile

from .traces import START_MB, Unit, traced_units

STEP_S = 0.5
# From one pass's end to the next one's first action.
RESTART_S = 5


@dataclass(frozen=True)
class Board:
    cores: int
    # For the actions alone.
    memory_mb: int
    swap_mb: int = 0
    # A guess: each 5% of the running compilers' memory that is in swap adds their own time once more.
    swap_slowdown: float = 20

    def speed(self, running_mb: float) -> float:
        swapped = min(max(0, running_mb - self.memory_mb), self.swap_mb)
        return 1 / (1 + self.swap_slowdown * swapped / max(running_mb, 1))


@dataclass
class Compile:
    id: int
    unit: Unit
    started_at: float
    cpu_s: float = 0
    mb: float = START_MB
    growth: float = 0
    admitted: bool = False


@dataclass
class Build:
    """What Bazel does: it keeps its slots full, in the order of the queue."""

    board: Board
    queue: deque[Unit]
    compiles: list[Compile] = field(default_factory=list)
    failed: list[Unit] = field(default_factory=list)
    time: float = 0
    started: int = 0
    kills: int = 0
    passes: int = 1

    @property
    def slack_mb(self) -> float:
        return self.board.memory_mb + self.board.swap_mb - sum(one.mb for one in self.compiles)

    def fill(self, jobs: int) -> None:
        while self.queue and len(self.compiles) < jobs:
            self.started += 1
            self.compiles.append(Compile(self.started, self.queue.popleft(), self.time))

    def advance(self, running: list[Compile]) -> None:
        speed = self.board.speed(sum(one.mb for one in running))
        for one in running:
            one.cpu_s += STEP_S * speed
            before_mb, one.mb = one.mb, one.unit.memory_at(one.cpu_s)
            one.growth = max(0, one.mb - before_mb) / STEP_S
        self.compiles = [one for one in self.compiles if one.cpu_s < one.unit.cpu_s]
        self.time += STEP_S

    def kill(self, victim: Compile) -> None:
        self.compiles.remove(victim)
        self.failed.append(victim.unit)
        self.kills += 1

    def next_pass(self) -> None:
        self.queue.extendleft(reversed(self.failed + [one.unit for one in self.compiles]))
        self.failed, self.compiles = [], []
        self.time += RESTART_S
        self.passes += 1

    def sample(self) -> Sample:
        actions = [
            Action(one.id, one.unit.name, one.mb, one.cpu_s, one.growth, 0, self.time - one.started_at, one.admitted)
            for one in self.compiles
        ]
        used_mb, room_mb = sum(action.mb for action in actions), self.board.memory_mb
        swapped_mb = max(0, used_mb - room_mb)
        return Sample(
            self.time, self.board.cores, actions, used_mb - swapped_mb, swapped_mb, room_mb, self.slack_mb, False
        )


def shuffled_copies(copies: int, seed: int) -> list[Unit]:
    """Each copy has its own name, so that a cold run learns nothing from one about another."""
    traced = traced_units()
    units = [replace(unit, name=f"{copy}/{unit.name}") for copy in range(copies) for unit in traced]
    random.Random(seed).shuffle(units)
    return units


def fixed(board: Board, units: list[Unit], jobs: int) -> float | None:
    """Seconds for plain Bazel at one setting, or None where a compiler is killed."""
    build = _ungoverned_pass(Build(board, deque(units)), jobs)
    return None if build.failed else build.time


def careful(board: Board, units: list[Unit]) -> float | None:
    """All cores with --keep_going, then the failures at one job."""
    build = _ungoverned_pass(Build(board, deque(units)), board.cores)
    if build.failed:
        build.next_pass()
        _ungoverned_pass(build, 1)
    return None if build.failed else build.time


def governed(board: Board, units: list[Unit], profile: Profile) -> float | None:
    """Seconds under the governor, which also teaches the profile; None where a unit can never fit."""
    return govern(Build(board, deque(units)), profile)


def govern(build: Build, profile: Profile) -> float | None:
    restarts, redoing = 0, False
    while True:
        outcome = _governed_pass(build, profile, restarts, redoing)
        if outcome == "hopeless":
            return None
        if outcome == "ended" and not build.failed:
            return build.time
        restarts += outcome != "ended"
        redoing = outcome in ("ended", pacing.EVICTED_COULD_RUN)
        build.next_pass()


def _ungoverned_pass(build: Build, jobs: int) -> Build:
    while build.queue or build.compiles:
        build.fill(jobs)
        build.advance(build.compiles)
        while build.slack_mb < 0:
            build.kill(max(build.compiles, key=lambda one: one.mb))
    return build


def _governed_pass(build: Build, profile: Profile, restarts: int, redoing: bool) -> str:
    """Says "ended", "hopeless", or the reason for a restart."""
    most_jobs = pacing.most_jobs(build.board.cores)
    limits = pacing.wanted_limits(build.sample(), profile, 0, most_jobs, redoing)
    rule, evicted, bazel_is_held = pacing.RestartRule(limits, build.time - RESTART_S, restarts), [], False
    while build.queue or build.compiles:
        if not (bazel_is_held and build.compiles):
            build.fill(limits.jobs)
        sample = build.sample()
        profile.observe(sample.actions)
        decision = policy.decide(sample, profile)
        if decision.hopeless:
            return "hopeless"
        for action, one in zip(sample.actions, list(build.compiles), strict=True):
            one.admitted = action.id in decision.run
            if action.id in decision.evict:
                profile.cut_short(action)
                evicted.append(action)
                build.kill(one)
        wanted = pacing.wanted_limits(sample, profile, 0, most_jobs, redoing)
        if reason := rule.reason(sample, decision, profile, wanted, evicted):
            profile.abandon_running()
            return reason
        bazel_is_held = decision.hold_server
        build.advance([one for one in build.compiles if one.admitted])
    profile.observe([])
    return "ended"
