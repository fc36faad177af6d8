"""Replays measured compiles through the governor's own policy, on boards that are described instead of present."""

from __future__ import annotations

import random
from collections import deque
from dataclasses import dataclass, field, replace

from plugins.module_utils.governor import policy
from plugins.module_utils.governor.model import Action, Sample, Waiter
from plugins.module_utils.governor.profile import Profile

from .traces import GCC, START_MB, Unit, traced_units

STEP_S = 0.5
# From one pass's end to the next one's first action.
RESTART_S = 5
# What gcc took with --param ggc-min-expand=20, on a real kernel.
_SPARING_MEMORY, _SPARING_TIME = 0.79, 1.36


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
    is_sparing: bool = False

    def as_action(self, now: float) -> Action:
        measured = self.id, self.unit.name, self.mb, self.cpu_s, self.growth, 0, now - self.started_at
        return Action(*measured, self.admitted, True, not self.is_sparing, self.is_sparing)


@dataclass
class Build:
    """What a build tool does: it keeps its slots full, in the order of the queue."""

    board: Board
    queue: deque[Unit]
    compiles: list[Compile] = field(default_factory=list)
    failed: list[Unit] = field(default_factory=list)
    # Under the governor: those that wait in their launchers, and the unit of each that has been started.
    waiting: dict[int, Waiter] = field(default_factory=dict)
    launched: dict[int, tuple[Waiter, Unit]] = field(default_factory=dict)
    time: float = 0
    started: int = 0
    kills: int = 0

    @property
    def slack_mb(self) -> float:
        return self.board.memory_mb + self.board.swap_mb - sum(one.mb for one in self.compiles)

    def fill(self, jobs: int) -> None:
        while self.queue and len(self.compiles) < jobs:
            self.started += 1
            self.compiles.append(Compile(self.started, self.queue.popleft(), self.time))

    def launch(self, jobs: int) -> None:
        while self.queue and len(self.compiles) + len(self.waiting) < jobs:
            self.started += 1
            unit = self.queue.popleft()
            self.waiting[self.started] = Waiter(self.started, unit.name, self.time, True, True)
            self.launched[self.started] = self.waiting[self.started], unit

    def begin(self, action: Action) -> None:
        del self.waiting[action.id]
        unit = self.launched[action.id][1]
        if action.is_sparing:
            sizes = tuple(int(_SPARING_MEMORY * mb) for mb in unit.rss_mb)
            unit = replace(unit, cpu_s=_SPARING_TIME * unit.cpu_s, rss_mb=sizes)
        self.compiles.append(Compile(action.id, unit, self.time, admitted=True, is_sparing=action.is_sparing))

    def evict(self, victim: Compile) -> None:
        self.compiles.remove(victim)
        self.waiting[victim.id] = self.launched[victim.id][0]
        self.kills += 1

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

    def sample(self) -> Sample:
        actions = [one.as_action(self.time) for one in self.compiles]
        used_mb, room_mb = sum(action.mb for action in actions), self.board.memory_mb
        swapped_mb = max(0, used_mb - room_mb)
        sizes = used_mb - swapped_mb, swapped_mb, room_mb, self.slack_mb
        return Sample(self.time, self.board.cores, actions, *sizes, False, list(self.waiting.values()))


def shuffled_copies(copies: int, seed: int, traces: str = GCC) -> list[Unit]:
    """Each copy has its own name, so that a cold run learns nothing from one about another."""
    traced = traced_units(traces)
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


def gated(board: Board, units: list[Unit], free_mb: int) -> float | None:
    """All cores, but each compile starts only when that much memory is free."""
    build = _ungoverned_pass(Build(board, deque(units)), board.cores, free_mb)
    return None if build.failed else build.time


def governed(board: Board, units: list[Unit], profile: Profile) -> float | None:
    """Seconds under the governor, which also teaches the profile; None where a unit can never fit."""
    return govern(Build(board, deque(units)), profile)


def govern(build: Build, profile: Profile) -> float | None:
    jobs = policy.look_ahead(build.sample())
    while build.queue or build.compiles or build.waiting:
        build.launch(jobs)
        if not take_step(build, profile):
            return None
    profile.observe([])
    return build.time


def take_step(build: Build, profile: Profile) -> bool:
    """Says whether the build can go on."""
    sample = build.sample()
    profile.observe(sample.actions)
    decision = policy.decide(sample, profile)
    if decision.hopeless:
        return False
    for action, one in zip(sample.actions, list(build.compiles), strict=True):
        one.admitted = action.id in decision.run
        if action.id in decision.evict:
            profile.cut_short(action, policy.has_outgrown(action, sample))
            build.evict(one)
    for action in decision.start:
        build.begin(action)
    build.advance([one for one in build.compiles if one.admitted])
    return True


def _ungoverned_pass(build: Build, jobs: int, free_mb: int = 0) -> Build:
    while build.queue or build.compiles:
        build.fill(jobs if build.slack_mb >= free_mb else 1)
        build.advance(build.compiles)
        while build.slack_mb < 0:
            build.kill(max(build.compiles, key=lambda one: one.mb))
    return build
