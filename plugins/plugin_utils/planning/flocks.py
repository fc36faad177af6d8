"""From each host's plan to the sets of hosts that go together. Pure, given a shelf."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

from ..records import Problem
from ..rollouts.flock import Flock
from ..rollouts.model import Aim, Goal, Installed, Version
from ..rollouts.supply import goals_of, with_its_version
from ..rollouts.wording import NEW_BUILD
from ..store import lock as locks
from ..store.memory import Courses
from ..store.shelf import Answer, Shelf
from ..store.versions import target_in, version_in
from .model import Build, HostPlan, Identity


@dataclass(frozen=True)
class Offer:
    """What each host of an aim can get."""

    wanted: Version
    goals: dict[str, Goal]
    versions: dict[str, Version]
    # Of the store's entries.
    damage: tuple[Problem, ...]

    @property
    def is_whole(self) -> bool:
        return all(goal.version for goal in self.goals.values())


@dataclass(frozen=True)
class Kin:
    """A flock, with what its hosts have planned and what the controller has for them."""

    flock: Flock
    identity: Identity
    builds: dict[str, Build]
    answer: Answer
    python: str
    shelf: Shelf

    def offer(self, aim: Aim, lock: locks.Lock) -> Offer:
        assert aim.course
        name, wanted = self.identity.name, aim.course.top
        stored = self.shelf.of_key(name, wanted.key, self.python)
        locked = [version_in(one, self.python).name for one in locks.entries_for(lock, name)]
        flock = replace(self.flock, known=(*self.flock.known, *(one.version for one in stored)))
        goals, versions = goals_of(flock, aim, stored, locked, partial(self.shelf.place_for, name)), {}
        for host, goal in goals.items():
            versions[host] = version = flock.version(goal.version) if goal.version else Version(key=wanted.key)
            goals[host] = with_its_version(goal, version) if goal.version else replace(goal, entry=self.answer.entry)
        return Offer(wanted, goals, versions, tuple(one.damage for one in stored if one.damage))

    def for_the_lock(self, offer: Offer) -> Iterator[locks.Given]:
        """What it would be told."""
        for version in dict.fromkeys(offer.versions.values()):
            hosts = tuple(host for host, own in offer.versions.items() if own == version)
            unbuilt = {"key": version.key, "recipe": self.identity.parts, "packages": [], "files": {}}
            goal, named = offer.goals[hosts[0]], replace(version, name=version.name or NEW_BUILD)
            manifest = self.shelf.manifest(goal.entry) if version.name else unbuilt
            yield locks.Given(self.identity.name, named, hosts, goal.course, manifest)

    def suitable(self) -> list[Version]:
        """The store's versions for this kind of board."""
        ours, found = dict(target_in(self.identity.parts)), self.shelf.of_recipe(self.identity.name, self.python)
        return [one.version for one in found if all(ours.get(name, value) == value for name, value in one.target)]


def kin_of(plans: Mapping[str, HostPlan], shelf: Shelf, lock: locks.Lock, recalled: Courses, builds: bool) -> list[Kin]:
    """`builds` says whether the run may."""
    found = []
    for identity, own in _by_key(plans):
        name = identity.name
        boards = {host: plans[host].installed.get(name, Installed()) for host in own}
        python = next((build.install.python for build in own.values() if build.install), "")
        able = [one for host, one in own.items() if builds and _may_build(plans[host])]
        on_hosts = {copy.version.name for board in boards.values() for copy in board.copies if copy.has_files}
        has_tree = any(build.work != "none" for build in able)
        answer = shelf.answer(identity, python, on_hosts, has_tree, bool(able)) if identity.key else Answer("", "")
        entries, courses = locks.entries_for(lock, name), dict(recalled.get(name, {}))
        for host, course in ((host, locks.course_in(one)) for one in entries for host in one["hosts"]):
            courses.update({host: course} if course and course.at >= courses.get(host, course).at else {})
        # What has no record on its host is known to the store by its name alone.
        has_strangers = any(board.copies and not board.course for board in boards.values())
        stored = [*shelf.of_recipe(name, python)] if has_strangers else []
        stored += shelf.of_key(name, answer.key, python) if answer.key else []
        known = (*(version_in(one, python) for one in entries), *(one.version for one in stored))
        needs, follows_a_ref = tuple(identity.parts.get("needed", ())), bool(identity.parts.get("follows"))
        flock = Flock(name, identity.key, boards, answer.key, courses, known, needs, follows_a_ref)
        found.append(Kin(flock, identity, own, answer, python, shelf))
    return found


def _may_build(plan: HostPlan) -> bool:
    return (plan.wish is not False and not plan.problems) or bool(plan.elsewhere and not plan.elsewhere.problems)


def _by_key(plans: Mapping[str, HostPlan]) -> list[tuple[Identity, dict[str, Build]]]:
    builds = [(host, one) for host, plan in plans.items() if not plan.install_problems for one in plan.builds]
    certain = {one.identity.likeness: one.identity for host, one in reversed(builds) if one.identity.is_certain}
    keyed: dict[str, tuple[Identity, dict[str, Build]]] = {}
    for host, build in ((host, build) for host, build in builds if build.identity.key):
        own = build.identity
        identity = own if own.is_certain else certain.get(own.likeness, own)
        keyed.setdefault(identity.key, (identity, {}))[1][host] = build
    found = list(keyed.values())
    # A result without a recipe goes with the hosts that have lately run the same.
    for host, build in ((host, build) for host, build in builds if not build.identity.key):
        name = build.identity.name
        alike = [
            others
            for identity, others in found
            if identity.name == name and any(_lately(plans[host], name) & _lately(plans[one], name) for one in others)
        ]
        found += [] if alike else [(build.identity, {})]
        next(iter(alike), found[-1][1])[host] = build
    return found


def _lately(plan: HostPlan, name: str) -> set[str]:
    board = plan.installed.get(name, Installed())
    return {board.current, board.previous, *(one.name for one in (board.course.trail[-2:] if board.course else ()))} - {
        ""
    }
