"""Versions and their history in words. Pure."""

from __future__ import annotations

from .model import Goal, Installed, Version

NEW_BUILD = "a new build"
_MOST_EVENTS = 8


def change(board: Installed, goal: Goal) -> str:
    """Like "has 1.3+5a1c09be, would get 1.4+e07d2f11"."""
    has, copy = f"has {board.current or 'nothing'}", board.copy(board.current)
    if not goal.is_due:
        return f"{has}, and keeps it"
    if goal.version != board.current or not copy:
        return f"{has}, would get {goal.version or NEW_BUILD}"
    return f"{has}, would have {copy.damage[0]} repaired" if copy.damage else f"{has}, would finish its install"


def origin(version: Version) -> str:
    facts = (("at", version.built_at), ("by", version.builder), ("from", version.source))
    told = " ".join(f"{word} {fact}" for word, fact in facts if fact)
    return f"{version.name}, built {told}" if told else version.name


def account(name: str, board: Installed) -> list[str]:
    """What status.yml says below the table."""
    copy, course = board.copy(board.current), board.course
    lines = [f"Held by the rollback of {course.at}"] if course and course.held else []
    others = [one for one in board.copies if one is not copy]
    lines += [f"Also has {origin(one.version)}{', which is damaged' * bool(one.damage)}" for one in others]
    lines += [
        f"{event.at} {event.version} {event.what}"
        if "failed" in event.what
        else f"{event.at} {event.what} {event.version}"
        for event in board.events[-_MOST_EVENTS:]
    ]
    return [f"{name} {origin(copy.version) if copy else 'is not installed'}", *(f"  {line}" for line in lines)]


def remarks(board: Installed, locked: str) -> list[str]:
    """Where the host is not what its other records lead one to think."""
    copy, course = board.copy(board.current), board.course
    runs = copy.version if copy else Version()
    found = [f"its last rollout was to bring {course.top.name}"] if course and not runs.stands_for(course.top) else []
    found += [f"the lock file says {locked}"] if locked and locked != board.current else []
    return found + ["its after-install tasks have not passed yet"] * board.awaits_tasks
