"""Tells the lock file and the store which hosts have their versions now."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from ..planning.groups import Plan
from ..rollouts.model import Goal, Version
from ..rollouts.supply import with_its_version
from . import lock, memory
from .shelf import Shelf
from .versions import version_in


def record(plan: Plan, done: Mapping[str, Collection[str]], addresses: Mapping[str, str]) -> bool:
    """`done` has hosts by their groups. It says whether the lock file has changed."""
    results, news = list(given_by(plan, done, Shelf(Path(plan.store), {}))), memory.Courses()
    for given in results:
        if course := given.course:
            news.setdefault(given.recipe, {}).update(
                {addresses[one]: course for one in given.hosts if one in addresses}
            )
    memory.note(Path(plan.store), news)
    if not (plan.lock and results):
        return False
    new = lock.updated(lock.read_lock(path := Path(plan.lock)), results, plan.recipes)
    if changed := not lock.is_written(path, new):
        lock.write_lock(path, new)
    return changed


def given_by(plan: Plan, done: Mapping[str, Collection[str]], shelf: Shelf) -> Iterator[lock.Given]:
    for group in plan.groups:
        alike: dict[Goal, list[str]] = {}
        for member in (member for member in group.members if member.host in done.get(group.name, ())):
            alike.setdefault(Goal(member.goal.version, member.goal.entry, member.goal.course), []).append(member.host)
        for goal, hosts in alike.items():
            manifest, key = shelf.manifest(goal.entry), goal.course.top.key if goal.course else ""
            version = version_in(manifest, group.members[0].python) if manifest else Version(goal.version, key)
            if version.name:
                yield lock.Given(group.recipe, version, tuple(hosts), with_its_version(goal, version).course, manifest)
