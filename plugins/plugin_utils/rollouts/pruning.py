"""Which versions clean_keep lets go. Pure."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from .model import Copy, Course, Installed, Stored, Version, timestamp

# The times of events and of processes are both rough.
_SLACK_S = 2


def needed_by(board: Installed) -> set[Version]:
    return {Version(board.current), Version(board.previous), *needed_for([board.course] if board.course else [])}


def needed_for(courses: Iterable[Course]) -> set[Version]:
    """What runs, what a rollback would return to, and what a hold keeps back."""
    return {one for course in courses for one in (*course.trail[-2:], *(Version(key=key) for key in course.held))}


def spare_on(board: Installed, keep: int, needed: Collection[Version]) -> list[str]:
    """The newest are those that the host has used last. Its history may not reach back to the oldest."""
    used = {event.version: at for at, event in enumerate(board.events)}

    def recency(copy: Copy) -> tuple[int, ...]:
        name = copy.version.name
        return name == board.current, name == board.previous, used.get(name, -1), copy.made_s

    versions = [copy.version for copy in sorted(board.copies, key=recency)]
    return [one.name for one in _beyond(versions, keep) if not _is_among(one, {*needed, *needed_by(board)})]


def current_around(board: Installed, seconds: float) -> set[str]:
    """What a script that was started through `current` at that time may still run. Its files need not be open."""
    moves = [event for event in board.events if event.is_a_move]
    found = set()
    for at in (timestamp(seconds - _SLACK_S), timestamp(seconds + _SLACK_S)):
        found.add(next((event.before for event in moves if event.at > at), board.current))
    return found


def spare_in(stored: Collection[Stored], keep: int, needed: Collection[Version]) -> list[Stored]:
    """Of one recipe. Each kind of board keeps its own newest."""
    spare: list[Version] = []
    for target in {one.target for one in stored}:
        spare += _beyond(
            sorted((one.version for one in stored if one.target == target), key=lambda v: v.built_at), keep
        )
    return [one for one in stored if one.version in spare and not _is_among(one.version, needed)]


def _beyond(oldest_first: list[Version], keep: int) -> list[Version]:
    return oldest_first[: max(len(oldest_first) - keep, 0)]


def _is_among(version: Version, needed: Collection[Version]) -> bool:
    return any(version.stands_for(one) for one in needed)
