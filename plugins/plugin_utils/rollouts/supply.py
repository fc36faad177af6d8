"""Where each host gets the version that it is to run: from its own disk, the store, or another host. Pure."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from .flock import Flock
from .model import Aim, Copy, Goal, Stored, Version


def goals_of(
    flock: Flock, aim: Aim, stored: Sequence[Stored], locked: Collection[str], place_for: Callable[[Version], str]
) -> dict[str, Goal]:
    """A goal has no version where nobody has one. `place_for` gives the entry for a version that the store lacks."""
    assert aim.course
    wanted, entries = aim.course.top, {one.version.name: one.entry for one in stored if not one.damage}

    def will_do(name: str) -> bool:
        return name == wanted.name if aim.is_exact else flock.version(name).stands_for(wanted)

    own = {host: _usable(flock, host, will_do) for host in aim.hosts}
    givers = [(copy.version.name, host) for host in aim.hosts for copy in own[host] if copy.can_give]
    # The copy that a host runs has been checked.
    givers.sort(key=lambda pair: flock.boards[pair[1]].current != pair[0])
    donors = dict(reversed(givers))
    obtainable = {name for name in (*entries, *donors) if will_do(name)}
    runners = [board.current for board in flock.boards.values()]

    def goal_of(host: str) -> Goal:
        board = flock.boards[host]

        def rank(name: str) -> tuple[object, ...]:
            return (
                name == board.current,
                name in locked,
                runners.count(name),
                name == wanted.name,
                name in entries,
                name,
            )

        name = max(obtainable.union(copy.version.name for copy in own[host]), key=rank, default="")
        copy, version = board.copy(name), flock.version(name)
        is_well = copy and name == board.current and copy.has_passed and not (copy.damage or board.awaits_tasks)
        entry = entries.get(name) or (place_for(version) if name in donors else "")
        gives = version if name not in entries and donors.get(name) == host else None
        return Goal(name, entry, aim.course, aim.is_former, not is_well, gives)

    return {host: goal_of(host) for host in aim.hosts}


def with_its_version(goal: Goal, version: Version) -> Goal:
    """Once that is built, or chosen among the builds of its key."""
    course = goal.course
    if course and not course.top.name:
        course = replace(course, trail=(*course.trail[:-1], version))
    return replace(goal, version=version.name, course=course)


def _usable(flock: Flock, host: str, will_do: Callable[[str], bool]) -> list[Copy]:
    """A host that runs one build of a key has no use for another."""
    board = flock.boards[host]
    copies = [copy for copy in board.copies if copy.has_files and will_do(copy.version.name)]
    return [copy for copy in copies if copy.version.name == board.current] or copies
