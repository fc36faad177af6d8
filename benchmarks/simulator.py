"""Replays measured compiles through the governor's own policy, on boards that are described instead of present."""

from __future__ import annotations

import json
import random
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from plugins.module_utils.governor import pacing, policy
from plugins.module_utils.governor.model import Action, Sample
from plugins.module_utils.governor.profile import Profile

STEP_S = 0.5
# What a compiler has when the governor first sees it.
START_MB = 30
# From one pass's end to the next one's first action.
RESTART_S = 5


@dataclass(frozen=True)
class Unit:
    name: str
    cpu_s: float
    rss_mb: tuple[int, ...]

    def memory_at(self, cpu_s: float) -> float:
        position = min(cpu_s / self.cpu_s, 1) * len(self.rss_mb)
        index = min(int(position), len(self.rss_mb) - 1)
        before = self.rss_mb[index - 1] if index else START_MB
        return before + (self.rss_mb[index] - before) * (position - index)


@dataclass(frozen=True)
class Board:
    cores: int
    # For the actions alone.
    memory_mb: int


@dataclass
class Compile:
    id: int
    unit: Unit
    cpu_s: float = 0
    mb: float = START_MB
    growth: float = 0


@dataclass
class Build:
    """What Bazel does: it keeps its slots full, in the order of the queue."""

    board: Board
    queue: deque[Unit]
    compiles: list[Compile] = field(default_factory=list)
    failed: list[Unit] = field(default_factory=list)
    time: float = 0
    started: int = 0

    def fill(self, jobs: int) -> None:
        while self.queue and len(self.compiles) < jobs:
            self.started += 1
            self.compiles.append(Compile(self.started, self.queue.popleft()))

    def advance(self, running: Iterable[Compile]) -> None:
        for one in running:
            one.cpu_s += STEP_S
            one.growth = max(0, one.unit.memory_at(one.cpu_s) - one.mb) / STEP_S
            one.mb = one.unit.memory_at(one.cpu_s)
        self.compiles = [one for one in self.compiles if one.cpu_s < one.unit.cpu_s]
        self.time += STEP_S

    def kill(self, victim: Compile) -> None:
        self.compiles.remove(victim)
        self.failed.append(victim.unit)

    def next_pass(self) -> None:
        self.queue.extendleft(reversed(self.failed + [one.unit for one in self.compiles]))
        self.failed, self.compiles = [], []
        self.time += RESTART_S

    def sample(self) -> Sample:
        actions = [Action(one.id, one.unit.name, one.mb, one.cpu_s, one.growth, 0, False) for one in self.compiles]
        used_mb, room_mb = sum(action.mb for action in actions), self.board.memory_mb
        return Sample(self.time, self.board.cores, actions, used_mb, 0, room_mb, room_mb - used_mb, False)


def traced_units(copies: int, seed: int) -> list[Unit]:
    """Each copy has its own name, so that a cold run learns nothing from one about another."""
    traces = json.loads(Path(__file__).with_name("compile-traces.json").read_text())["units"]
    units = [
        Unit(f"{copy}/{trace['file']}", trace["cpu_seconds"], tuple(trace["rss_mb"]))
        for copy in range(copies)
        for trace in traces
    ]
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
    build, restarts = Build(board, deque(units)), 0
    while True:
        outcome = _governed_pass(build, profile, restarts)
        if outcome == "hopeless":
            return None
        if outcome == "ended" and not build.failed:
            return build.time
        restarts += outcome == "restarted"
        build.next_pass()


def _ungoverned_pass(build: Build, jobs: int) -> Build:
    while build.queue or build.compiles:
        build.fill(jobs)
        build.advance(build.compiles)
        while sum(one.mb for one in build.compiles) > build.board.memory_mb:
            build.kill(max(build.compiles, key=lambda one: one.mb))
    return build


def _governed_pass(build: Build, profile: Profile, restarts: int) -> str:
    most_jobs = pacing.most_jobs(build.board.cores)
    limits = pacing.wanted_limits(build.sample(), profile, 0, most_jobs)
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
            if action.id in decision.evict:
                profile.cut_short(action)
                evicted.append(action)
                build.kill(one)
        if rule.reason(sample, decision, profile, pacing.wanted_limits(sample, profile, 0, most_jobs), evicted):
            profile.abandon_running()
            return "restarted"
        bazel_is_held = decision.hold_bazel
        build.advance([one for one in build.compiles if one.id in decision.run])
    profile.observe([])
    return "ended"
