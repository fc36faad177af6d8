"""What status.yml says of one result on one host. Pure."""

from __future__ import annotations

from ..records import Problem
from ..report.outcome import Outcome
from .model import Event, Installed, Version
from .wording import origin

_MOST_EVENTS = 8
_REMEDY = "Run install.yml or build.yml. It puts the files right, and keeps a changed one with the suffix .damaged."


def status_of(name: str, board: Installed, locked: str | None, folder: str) -> Outcome:
    """`locked` is its version in the lock file, which that of release 0.2.0 leaves empty."""
    copy, is_held = board.copy(board.current), bool(board.course and board.course.held)
    damage = copy.damage if copy else (f"{folder}/{name}/current",) * (locked is not None or _had_one(board))
    problem = Problem(f"Files of {name} are missing, damaged or changed:", _REMEDY, "damage", damage)
    cause = f"The after-install tasks of {name} have not passed, so a service may still run another version."
    unfinished = Problem(cause, "Unless a run is under way, repeat the command that was cut off.", "damage")
    return Outcome(
        installed={name: board.current},
        held=(name,) * is_held,
        remarks=(*["DAMAGED" if copy else "MISSING"] * bool(damage), *_remarks(board, locked)),
        account=(f"{name} {origin(copy.version) if copy else 'is not installed'}", *_details(board)),
        failures=(problem,) * bool(damage) + (unfinished,) * board.awaits_tasks,
    )


def _had_one(board: Installed) -> bool:
    """Unless its first install was taken back."""
    version = before = ""
    for event in board.events:
        if event.is_a_move:
            version, before = event.version, event.before
        elif event.what == "failed its after-install tasks":
            version = before
    return bool(version)


def _remarks(board: Installed, locked: str | None) -> list[str]:
    """Where the host is not what its other records lead one to think."""
    copy, course = board.copy(board.current), board.course
    runs = copy.version if copy else Version()
    found = [f"its last rollout was to bring {course.top.name}"] if course and not runs.stands_for(course.top) else []
    found += [f"the lock file says {locked}"] if locked and locked != board.current else []
    return found + ["its after-install tasks have not passed yet"] * board.awaits_tasks


def _details(board: Installed) -> list[str]:
    lines = [f"Held by the rollback of {board.course.at}"] if board.course and board.course.held else []
    others = [copy for copy in board.copies if copy.version.name != board.current]
    lines += [f"Also has {origin(copy.version)}{', which is damaged' * bool(copy.damage)}" for copy in others]
    return [f"  {line}" for line in (*lines, *map(_event, board.events[-_MOST_EVENTS:]))]


def _event(event: Event) -> str:
    return " ".join(
        [event.at, *((event.version, event.what) if "failed" in event.what else (event.what, event.version))]
    )
